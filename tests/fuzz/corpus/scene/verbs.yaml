format: 1
name: "Verbs \u00e9"
seed: 7
world: {size: [3000, 3000]}
actors:
  - &post {name: p, at: [500, 500], control_point: {priority: 2, actions: teleport_next}}
  - {<<: *post, name: q, at: [900, 500]}
  - {name: w, at: [400, 400], radius: 20, look: wolf, route: {points: [p, q], order: {looped: false}}}
  - {name: o, at: [700, 600], heading: 30, obstacle: {shape: square, half_width: 50, active: false}}
  - name: t
    trigger:
      after: 0
      max_fires: 2
      tasks:
        - {do: start, actors: o, component: obstacle}
        - {do: reshape, actors: o, shape: polygon, points: [[0, 0], [90, 0], [20, 20], [0, 90]]}
        - {do: attach, actors: o, to: w, offset: [100, 0], heading: 90}
        - {do: override, actors: w, points: [q], order: random}
        - {do: say, text: Hello, delay: 0.03}
        - {do: detach, actors: o}
        - {do: score, points: 2}
        - {do: stop, tag: "*"}
        - {do: destroy, actors: p}
        - end_round
game: {goal: 0.5}
