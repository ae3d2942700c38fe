# 20,000 sheep and 2,000 rocks, over 767 m square. A player sees over 100 actors.
world: {size: [76700, 76700]}
controls: {buttons: [{name: shear}]}
game: {script: game.lua}
kinds:
  sheep:
    flock: {cruise_speed: 200}
    net: {cull_distance: 3370}
  rock:
    obstacle: {shape: rectangle, half_width: 300, half_height: 150}
    net: {cull_distance: 3370}
  herder:
    net: {cull_distance: 3370}
actors:
  - {at: [38350, 38350], spawner: {kind: rock, count: 2000, spread: [76000, 76000]}}
  - {at: [38350, 38350], spawner: {kind: sheep, count: 20000, spread: [76600, 76600]}}
