# The campaign: five levels, for one to eight players. This is the first, and each names the next.
# A level is a file like this one and a Tiled map, whose objects are actors of these kinds.
# To change it as you play: drover serve --watch scenes/drive.yaml
name: Drive
include: drive/shared.yaml
world: {map: {file: drive/field.tmx}}
controls: {hurdles: 0}

kinds:
  gate_lever:
    kind: lever
    properties: {hint: "Sheep run from you. Get behind them, and walk them through the gate."}
    objective: {active: false}
    trigger:
      max_fires: 1
      tasks:
        - {do: set, actors: [lever], look: lever_on}
        - {do: stop, actors: [lever], component: objective}
        - {do: stop, actors: [patience]}
        - {do: play, sound: hurdle}
        - {do: move, actors: [north_gate], heading: -15, seconds: 1.5}
        - {do: move, actors: [south_gate], heading: 15, seconds: 1.5}
  past_the_gate:
    kind: hint
    properties: {hint: "Now into the pen, every one. A bark hurries them along."}

actors:
  # The bots let people try the lever first.
  - name: patience
    trigger: {after: 12, tasks: [{do: start, actors: [lever], component: objective}]}
  - kind: level
    name: level
    properties:
      number: 1
      title: Home Field
      par: 60
      hint: Follow the coins to the lever. It opens the gate.
    trigger: {tasks: [{do: change_scene, scene: drive/bridge.yaml}]}
