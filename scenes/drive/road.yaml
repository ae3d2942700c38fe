# Level 3: two busy roads, each with lights to stop it.
name: High Road
include: shared.yaml
world: {map: {file: road.tmx}}
looks:
  lights: {image: art/lights.svg, size: 200, tint: true, turns: false}

kinds:
  car: {tags: [car, danger], max_speed: 1000, script: car.lua, vehicle: {}, route: {}}
  # The map gives each of these the route to its own road's end.
  traffic: {tags: [traffic], spawner: {kind: car}}
  road_end: {hidden: true, control_point: {reach: 400, actions: [destroy]}}
  lane: {script: lane.lua, trigger: {tag: sheep}}
  lights: {look: ground, radius: 0, script: lights.lua}
  signal: {look: lights, tags: [signal]}
  lights_lever: {kind: lever, tags: [lever], objective: {range: 1700}}
  between:
    kind: hint
    properties: {hint: "One more road. Each near miss costs you 2 seconds."}

actors:
  - name: rush_hour
    trigger: {after: 2, tasks: [{do: spawn, tag: traffic}, {do: back_to, step: 1, delay: 3}]}
  - kind: level
    name: level
    properties:
      number: 3
      title: High Road
      par: 80
      hint: Sheep are afraid of cars. Step on a lever to stop the traffic, then cross.
    trigger: {tasks: [{do: change_scene, scene: night.yaml}]}
