# A tenth of the plains: the same sheep, density and cull distance.
format: 1
name: A tenth of the plains
world:
  size: [24254, 24254]
kinds:
  sheep:
    flock: {cruise_speed: 200}
    net: {cull_distance: 3370}
  herder:
    net: {cull_distance: 3370}
actors:
  - name: herd
    at: [12127, 12127]
    spawner: {kind: sheep, count: 10000, spread: [24154, 24154]}
