# A small game with short rounds, storage, widgets and art. soak_test.py makes the art, and a copy
# of this scene with other art, for rooms to vote for.
name: Market
world: {size: [3000, 2000]}
looks:
  stall: {image: market.png, size: 200}
sounds: {till: market.wav}
controls: {buttons: [{name: buy}]}
kinds:
  herder: {properties: {coins: 0}}
  sheep: {flock: {cruise_speed: 150}}
  stall: {look: stall}
actors:
  - {at: [600, 1000], player_start: {spread: 300}}
  - {at: [1500, 400], spawner: {kind: sheep, count: 2, spread: 200}}
  - {at: [1100, 1000], obstacle: {shape: circle, radius: 100}}
  - {name: stall, kind: stall, at: [1600, 1000]}
game: {script: market.lua, round_seconds: 2, teams: [red, blue]}
