# The benchmark: 100,000 sheep spread evenly over 767 m square. Each starts with about 30
# neighbours, and a player sees nearly 600 of them.
format: 1
name: Plains
world:
  size: [76700, 76700]
kinds:
  sheep:
    flock: {cruise_speed: 200}
    net: {cull_distance: 3370}
  herder:
    net: {cull_distance: 3370}
actors:
  - name: herd
    at: [38350, 38350]
    spawner: {kind: sheep, count: 100000, spread: [76600, 76600]}
