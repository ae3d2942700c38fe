# yaml-language-server: $schema=scene.schema.json
# Lengths are centimetres, and times seconds.
name: My game
world:
  # The walls, the pen, the sheep and the wolf are placed in this map.
  map: {file: field.tmx, cell: 250}
controls:
  buttons:
    - {name: whistle, label: Whistle, key: Q}
kinds:
  sheep:
    tags: [sheep]
    flock: {cruise_speed: 150, fears: [wolf]}
  wolf:
    look: wolf
    tags: [wolf]
    max_speed: 250
game:
  script: game.lua
  round_seconds: 180
  goal: 0.8
