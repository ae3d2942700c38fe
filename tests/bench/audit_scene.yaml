# A fifth of the plains, as densely stocked.
name: Small plains
world:
  size: [34300, 34300]
kinds:
  sheep:
    flock: {cruise_speed: 200}
    net: {cull_distance: 3370}
  herder:
    net: {cull_distance: 3370}
actors:
  - at: [17150, 17150]
    spawner: {kind: sheep, count: 20000, spread: [34200, 34200]}
