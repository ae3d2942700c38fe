# Two hundred roaming sheep, and a pen to drive them into before the time is up.
format: 1
name: Meadow
world:
  size: [15000, 15000]
kinds:
  sheep:
    flock: {cruise_speed: 200}
actors:
  - name: fold
    at: [7500, 7500]
    pen: {half_width: 2000, half_height: 2000, gate: right, gate_width: 1600}
  # The sheep start outside the pen and away from its gate, so that few stray in by themselves.
  - {name: north, at: [4900, 2650], spawner: {kind: sheep, count: 75, spread: [9200, 4700]}}
  - {name: south, at: [4900, 12350], spawner: {kind: sheep, count: 75, spread: [9200, 4700]}}
  - {name: west, at: [2650, 7500], spawner: {kind: sheep, count: 50, spread: [4700, 5000]}}
  - {at: [3000, 7500], player_start: {spread: 1500}}
game: {round_seconds: 300, goal: 0.9}
