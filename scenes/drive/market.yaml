# Level 5: one player drives the van, the lorries follow it, and the sheep follow the hay.
name: To Market
include: shared.yaml
world: {map: {file: market.tmx}}
game: {vote: true}
looks:
  lorry: {image: art/lorry.svg, size: 480, tint: true, colour: "#3f7fc9"}

kinds:
  sheep: {max_speed: 700, flock: {fear_radius: 1500, cruise_speed: 0}}
  van:
    look: van
    colour: "#d9534a"
    max_speed: 420
    script: van.lua
    vehicle: {}
    objective: {active: false, reach: 250, crew: 2} # one may be a driver who has stopped
    trigger: {radius: 380, tag: dog}
  lorry: {look: lorry, max_speed: 480, vehicle: {follow: van, sensor_range: 800}}
  last_lorry: {kind: lorry, tags: [lure, hay], radius: 300}
  # van.lua opens the flags one by one, in the order of their names.
  flag:
    look: marker
    radius: 130
    hidden: true
    objective: {driving: true, reach: 300}
  market: {pen: {active: false, gate: left}}
  stalker: {kind: wolf, route: {points: [ford, ridge, hollow], order: random}}

actors:
  - kind: level
    name: level
    properties:
      number: 5
      title: To Market
      par: 100
      hint: Get into the red van. It seats one, so any other dogs guard the flock.
      ending: The drive is done!
    trigger: {tasks: [{do: change_scene, scene: ../drive.yaml}]}
