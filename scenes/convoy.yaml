# A van leads seven cars round a figure of eight, so the convoy has to give way to itself. The van
# calls at the depot on each lap. Every minute the yellow car drops its passengers and pulls over,
# and then takes on more and rejoins. All of them brake for the sheep, and for you.
format: 1
name: Convoy
world:
  size: [12800, 7200]
kinds:
  bend: {hidden: true, control_point: {}}
  car: {colour: blue, vehicle: {follow: van}}
  sheep: {flock: {cruise_speed: 100}}
actors:
  - {name: north_east, kind: bend, at: [11600, 1000]}
  - {name: north, kind: bend, at: [7600, 1000]}
  - {name: south, kind: bend, at: [7600, 6200]}
  - {name: south_west, kind: bend, at: [1200, 6200]}
  - {name: west, kind: bend, at: [1200, 3400]}
  - {name: east, kind: bend, at: [11600, 3400]}
  - name: depot
    at: [3000, 6200]
    colour: orange
    control_point: {actions: [{do: wait, seconds: 3}, go_next]}

  - name: van
    at: [6800, 3400]
    look: van
    colour: red
    max_speed: 900
    vehicle: {}
    route: {points: [east, north_east, north, south, depot, south_west, west]}
  - {name: first, kind: car, at: [6100, 3400]}
  - {name: second, kind: car, at: [5400, 3400]}
  - {name: taxi, kind: car, at: [4700, 3400], colour: yellow}
  - {name: fourth, kind: car, at: [4000, 3400]}
  - {name: fifth, kind: car, at: [3300, 3400]}
  - {name: sixth, kind: car, at: [2600, 3400]}
  - {name: seventh, kind: car, at: [1900, 3400]}

  - name: timetable
    trigger:
      after: 20
      tasks:
        - {do: set, actors: [taxi], properties: {passengers: 0}}
        - {do: set, actors: [taxi], properties: {passengers: 2}, delay: 30}
        - {do: back_to, step: 1, delay: 30}

  - {name: shed, at: [3000, 5200], obstacle: {shape: rectangle, half_width: 500, half_height: 220}}
  - {name: crag, at: [9600, 2200], look: rock, obstacle: {shape: circle, radius: 380, sides: 9}}
  - {name: boulder, at: [5600, 4800], look: rock, obstacle: {shape: circle, radius: 200, sides: 7}}
  # The paddock's fence has a gap, by which a sheep now and then strays on to the road.
  - name: paddock
    at: [3600, 1400]
    obstacle:
      shape: fence
      points: [[300, 900], [2400, 900], [2400, -900], [-2400, -900], [-2400, 900], [0, 900]]
  - {name: flock, at: [3600, 1400], spawner: {kind: sheep, count: 14, spread: [4000, 1400]}}
  - {at: [9800, 5200], player_start: {spread: 600}}
