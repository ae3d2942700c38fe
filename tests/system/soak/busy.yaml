# Something of everything, coming and going for as long as it runs. Its scripts and its move order
# are those of the built-in scenes, which soak_test.py copies beside it.
name: Soak
world:
  size: [9000, 6000]
kinds:
  herder:
    tags: [player]
    properties: {apples: 0}
    net: {cull_distance: 3000, owner_properties: [apples]}
  sheep: {tags: [sheep], flock: {cruise_speed: 200}, net: {cull_distance: 2500}}
  lamb: {kind: sheep, lifespan: 12, script: workshop/lamb.lua}
  apple: {radius: 35, script: workshop/apple.lua}
  post: {control_point: {max_actors: 1, actions: [{do: wait, seconds: 1}, go_next]}}
  bend: {hidden: true, control_point: {}}
  guard: {look: person, lifespan: 25, route: {points: [north, east, south], order: random}}
actors:
  - {at: [4500, 3000], player_start: {spread: 1200}}
  - {name: red_fold, at: [1200, 1100], pen: {half_width: 800, half_height: 700, gate: right, gate_width: 900, team: red}}
  - {name: blue_fold, at: [7800, 1100], pen: {half_width: 800, half_height: 700, gate: left, gate_width: 900, team: blue}}
  - {name: pasture, at: [4500, 1300], spawner: {kind: sheep, count: 30, spread: [4000, 1800]}}
  - {name: barn, at: [4500, 800], spawner: {kind: lamb, count: 3, interval: 0.5, at_start: false}}
  - {at: [0, 0], radius: 18, attach: {to: pasture.1, offset: [0, 0]}}

  - {name: north, kind: post, at: [3000, 2400]}
  - {name: east, kind: post, at: [6200, 2800]}
  - {name: south, kind: post, at: [2600, 3900]}
  - {name: barracks, at: [1500, 3000], spawner: {kind: guard, at_start: false}}
  - {at: [5000, 2400], look: person, route: {points: [north, east, south], order: steps}}

  - {name: east_bend, kind: bend, at: [7800, 5000]}
  - {name: west_bend, kind: bend, at: [1200, 5000]}
  - {name: van, at: [4500, 5000], vehicle: {}, route: {points: [east_bend, west_bend]}}
  - {at: [3700, 5000], vehicle: {follow: van}}

  - name: windmill
    at: [4000, 3400]
    obstacle: {shape: circle, radius: 120}
    children:
      - {at: [0, 0], obstacle: {shape: fence, points: [[-400, 0], [400, 0]], thickness: 40}}
  - name: bell
    at: [5200, 3400]
    trigger: {radius: 500, tag: player, tasks: [{do: say, text: Ding}, {do: set, properties: {rang: true}}]}
  - name: clock
    trigger:
      after: 0
      tasks:
        - {do: load, section: orchard}
        - {do: spawn, actors: [barn, barracks]}
        - {do: move, actors: [windmill], heading: 90, seconds: 1}
        - {do: unload, section: orchard, delay: 5}
        - {do: move, actors: [windmill], heading: 0, seconds: 1}
        - {do: back_to, step: 1, delay: 2}
sections:
  orchard:
    - {at: [6800, 3700], look: rock, obstacle: {shape: circle, radius: 150}, script: workshop/tree.lua}
game: {round_seconds: 15, goal: 1, teams: [red, blue]}
