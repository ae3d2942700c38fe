# Two teams, a pen each, and one flock between them. The team that pens more wins.
format: 1
name: Derby
world:
  size: [18000, 11000]
kinds:
  sheep:
    flock: {cruise_speed: 200}
  rock:
    obstacle: {shape: circle, radius: 220, sides: 7}
actors:
  - name: blue_pen
    at: [2400, 5500]
    pen: {half_width: 1500, half_height: 1800, gate: right, team: Blue}
  - name: orange_pen
    at: [15600, 5500]
    pen: {half_width: 1500, half_height: 1800, gate: left, team: Orange}
  - {at: [5200, 2200], player_start: {team: Blue, spread: 600}}
  - {at: [12800, 8800], player_start: {team: Orange, spread: 600}}
  # An odd number, so that a round that is played out has a winner.
  - {name: common, at: [9000, 5500], spawner: {kind: sheep, count: 151, spread: [4000, 10000]}}
  # Each has its twin half a turn about the middle, so neither side has the better ground.
  - {kind: rock, at: [7000, 2600]}
  - {kind: rock, at: [11000, 8400], heading: 180}
  - {kind: rock, at: [6300, 8600], heading: 30}
  - {kind: rock, at: [11700, 2400], heading: 210}
game: {round_seconds: 240, goal: 0.95, teams: [Blue, Orange]}
