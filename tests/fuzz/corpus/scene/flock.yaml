world: {size: [2000, 2000]}
kinds:
  hen:
    velocity: [10, -5]
    colour: "#fa0"
    flock: {neighbour_radius: 300, rest_distance: 80, foresight: 1, group: birds, count_herders: true}
    net: {cull_distance: 900, dormant: true}
  chick: {kind: hen, lifespan: 0.1, max_speed: 50}
actors:
  - {name: coop, at: [900, 900], spawner: {kind: chick, count: 5, spread: [200, 100]}}
  - {at: [900, 900], trigger: {half_width: 200, half_height: 90, tasks: {do: spawn, actors: coop}, max_fires: 1}}
