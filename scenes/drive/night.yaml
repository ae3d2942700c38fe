# Level 4: a scattered flock in the dark, and a wolf under each of three move orders.
name: Wolf Wood
include: shared.yaml
world: {map: {file: night.tmx}, night: 0.72}
looks:
  lamp: {image: art/lamp.svg, size: 220, turns: false, light: 300}
  coin: {light: 200}
  wolf: {light: 250}
  sheep: {light: 130}

kinds:
  flock: {spawner: {count: 6}}
  lamp:
    look: lamp
    radius: 60
    script: lamp.lua
    objective: {range: 1200}
    trigger: {radius: 200, tag: dog, max_fires: 1}
  sentry: {kind: wolf, route: {points: [west, north, east], order: sequential}}
  rover: {kind: wolf, route: {points: [west, north, east, glade], order: random}}
  pacer:
    kind: wolf
    route: {points: [east, north, glade, west], order: {type: steps, steps_front: 2}}

actors:
  - kind: level
    name: level
    properties:
      number: 4
      title: Wolf Wood
      par: 90
      hint: Three flocks are lost in the wood. Touch the lamps, for wolves shun their light.
    trigger: {tasks: [{do: change_scene, scene: market.yaml}]}
