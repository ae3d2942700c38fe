# A hedge maze with the pen at its heart. Sheep fear a herder through a hedge, so a flock can be
# steered from the next lane. The eastern way in is always open; the western door slides open for
# thirty seconds in every forty.
format: 1
name: Maze
world:
  map: {file: maze.map, cell: 250}
kinds:
  sheep:
    flock: {cruise_speed: 180}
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
    obstacle: {shape: rectangle, half_width: 100, half_height: 770}
  - name: clockwork
    trigger:
      after: 5
      tasks:
        - {do: move, actors: [door], to: [4625, 7300], seconds: 2}
        - {do: move, actors: [door], to: [4625, 5750], seconds: 3, delay: 30}
        - {do: back_to, step: 1, delay: 10}
game: {round_seconds: 240}
