# A tour of what actors can do. Walk onto the markers; the scripts are in workshop/.
# To change it as you play: drover serve --watch scenes/workshop.yaml
format: 1
name: Workshop
world:
  size: [9000, 6000]

# A kind is a template. An actor takes its kind's keys, then its own.
kinds:
  sheep:
    tags: [sheep]
    flock: {cruise_speed: 120}
  lamb:
    kind: sheep
    look: lamb
    script: workshop/lamb.lua
  apple: {look: apple, radius: 35, script: workshop/apple.lua}
  plate: {look: marker, hidden: false, radius: 150}
  herder:
    tags: [player]
    properties: {apples: 0}

actors:
  - {at: [4500, 3000], player_start: {spread: 200}}
  - {name: fold, at: [7700, 1200], pen: {half_width: 900, half_height: 800, gate: left, gate_width: 1000}}
  - {name: pasture, at: [2200, 1700], spawner: {kind: sheep, count: 16, spread: 900}}

  # A trigger with `after` fires by the clock. Each delay counts from the task before.
  # This one only reminds: workshop/whistle.lua tells each player as they come.
  - name: guide
    at: [4500, 3000]
    trigger:
      after: 60
      tasks:
        - {do: say, text: "The blue marker calls the lambs. The green one opens the orchard."}
        - {do: say, text: "Press the use key to whistle the flock still.", delay: 8}
        - {do: wait, seconds: 60}
        - {do: back_to, step: 1}

  # A spawner that waits to be asked, and a trigger that asks, three times at most.
  - {name: barn, at: [4500, 800], spawner: {kind: lamb, count: 4, interval: 0.5, at_start: false}}
  - name: lamb_plate
    kind: plate
    at: [4500, 2000]
    colour: "#56b4e9"
    trigger: {radius: 200, tag: player, max_fires: 3, tasks: [{do: spawn, actors: [barn]}]}

  # A section is a part of the level that comes and goes. This plate is off while it is there.
  - name: orchard_plate
    kind: plate
    at: [5600, 3700]
    colour: "#009e73"
    trigger:
      radius: 200
      tag: player
      tasks:
        - {do: stop, actors: [orchard_plate]}
        - {do: load, section: orchard}
        - {do: say, text: "The orchard is open for 30 seconds. Each apple scores."}
        - {do: unload, section: orchard, delay: 30}
        - {do: start, actors: [orchard_plate]}

  # Children are made with their parent and ride on it. A list of tasks can loop.
  - name: windmill
    at: [2600, 4300]
    obstacle: {shape: circle, radius: 120}
    children:
      - {at: [0, 0], obstacle: {shape: fence, points: [[-800, 0], [800, 0]], thickness: 40}}
    trigger:
      after: 0
      tasks:
        - {do: move, actors: [windmill], heading: 120, seconds: 4}
        - {do: move, actors: [windmill], heading: 240, seconds: 4, delay: 4}
        - {do: move, actors: [windmill], heading: 0, seconds: 4, delay: 4}
        - {do: back_to, step: 1, delay: 4}

  # Any actor can ride on any other.
  - {name: bell, at: [0, 0], look: ball, radius: 18, colour: "#e69f00", attach: {to: pasture.1, offset: [0, 0]}}

  - {name: whistle, at: [4500, 3000], hidden: true, script: workshop/whistle.lua}

sections:
  orchard:
    - {at: [6800, 4700], look: tree, obstacle: {shape: circle, radius: 150}, script: workshop/tree.lua}
    - {at: [8000, 4000], look: tree, obstacle: {shape: circle, radius: 150}, script: workshop/tree.lua}

game: {round_seconds: 300, goal: 1}
