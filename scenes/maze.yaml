# A hedge maze with the pen at its heart. Sheep fear a herder through a hedge, so a flock can be
# steered from the next lane. The way in is from the east; but a herder who steps on the marker by
# the western door opens that short cut for twenty seconds.
format: 1
name: Maze
world:
  map: {file: maze.map, cell: 250}
kinds:
  sheep:
    flock: {cruise_speed: 180}
  herder:
    tags: [herder]
  pasture:
    spawner: {kind: sheep, count: 20, spread: 800}
actors:
  - name: fold
    at: [5750, 5750]
    pen: {half_width: 700, half_height: 950}
  - {name: north_west, kind: pasture, at: [1250, 1250]}
  - {name: north_east, kind: pasture, at: [8000, 1250]}
  - {name: south_west, kind: pasture, at: [1250, 10250]}
  - {name: south, kind: pasture, at: [6875, 8000]}
  - {at: [10250, 5750], player_start: {spread: 600}}
  - name: door
    at: [4625, 5750]
    colour: brown
    obstacle: {shape: rectangle, half_width: 100, half_height: 520}
  - name: latch
    at: [1250, 5750]
    hidden: false
    colour: yellow
    trigger:
      radius: 250
      tag: herder
      tasks:
        - {do: say, text: The western door is open.}
        - {do: move, actors: [door], to: [4625, 6750], seconds: 1}
        - {do: move, actors: [door], to: [4625, 5750], seconds: 3, delay: 20}
game: {round_seconds: 420, goal: 0.8}
