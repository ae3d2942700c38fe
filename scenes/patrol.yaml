# A village that shows the move orders, one in each corner. Blue guards walk round the keep in turn,
# green foragers pick bushes at random, a purple dancer goes three steps on and one back, and orange
# villagers queue for a well that has room for one. When the wolf or a player comes to the red bell,
# the guards turn red and search at random for a while.
format: 1
name: Patrol
world:
  size: [7200, 4000]
kinds:
  herder: {tags: [stranger]}
  post: {colour: blue, control_point: {max_actors: 1, actions: [{do: wait, seconds: 1}, go_next]}}
  bush:
    look: bush
    control_point: {max_actors: 1, actions: [{do: wait, seconds: 2}, go_next]}
  stone: {colour: purple, control_point: {}}
  place: {colour: orange, control_point: {max_actors: 1}}
  guard:
    look: person
    colour: blue
    tags: [guard]
    route: {points: [north_west, north, north_east, south_east, south, south_west]}
  forager:
    look: person
    colour: green
    route:
      points: [sloe, haw, elder, bramble, hazel, briar, plum]
      order: {type: random, nearest: 4}
  villager:
    look: person
    colour: orange
    max_speed: 250
    route:
      points: [third, second, first, well, lane, home]
      order: {type: sequential, bypass: none}
actors:
  # The sequential order.
  - name: keep
    at: [1600, 1050]
    colour: grey
    obstacle: {shape: rectangle, half_width: 650, half_height: 250}
  - {name: north_west, kind: post, at: [600, 450]}
  - {name: north, kind: post, at: [1600, 450]}
  - {name: north_east, kind: post, at: [2600, 450]}
  - {name: south_east, kind: post, at: [2600, 1650]}
  - {name: south, kind: post, at: [1600, 1650]}
  - {name: south_west, kind: post, at: [600, 1650]}
  - {name: guards, at: [300, 1050], spawner: {kind: guard, count: 3, interval: 7}}

  # The random order.
  - {name: sloe, kind: bush, at: [4600, 500]}
  - {name: haw, kind: bush, at: [5600, 400]}
  - {name: elder, kind: bush, at: [6650, 650]}
  - {name: bramble, kind: bush, at: [6500, 1600]}
  - {name: hazel, kind: bush, at: [5600, 1700]}
  - {name: briar, kind: bush, at: [4650, 1450]}
  - {name: plum, kind: bush, at: [5300, 1000]}
  - {name: boulder, at: [6000, 1050], obstacle: {shape: circle, radius: 180, sides: 7}}
  - {name: foragers, at: [5000, 800], spawner: {kind: forager, count: 3, spread: 300}}

  # A custom order: orders/steps.lua.
  - {name: one, kind: stone, at: [700, 3000]}
  - {name: two, kind: stone, at: [1150, 2400]}
  - {name: three, kind: stone, at: [2050, 2400]}
  - {name: four, kind: stone, at: [2500, 3000]}
  - {name: five, kind: stone, at: [2050, 3600]}
  - {name: six, kind: stone, at: [1150, 3600]}
  - name: dancer
    at: [1600, 3000]
    look: person
    colour: purple
    max_speed: 450
    route:
      points: [one, two, three, four, five, six]
      order: {type: steps, steps_front: 3, steps_back: 1}

  # A queue: each place holds one, and `bypass: none` lets nobody push in.
  - {name: third, kind: place, at: [4900, 2600]}
  - {name: second, kind: place, at: [5400, 2600]}
  - {name: first, kind: place, at: [5900, 2600]}
  - name: well
    kind: place
    at: [6500, 2600]
    control_point: {reach: 100, actions: [{do: wait, seconds: 4}, go_next]}
  - {name: lane, at: [5800, 3400], colour: orange, control_point: {}}
  - {name: home, at: [4600, 3500], colour: orange, control_point: {reach: 150}}
  - {name: villagers, at: [4500, 3000], spawner: {kind: villager, count: 6, spread: 250}}

  # A trigger that changes the guards' order, and changes it back.
  - name: bell
    at: [3600, 1050]
    hidden: false
    colour: red
    trigger:
      radius: 400
      tag: stranger
      tasks:
        - {do: say, text: The bell rings. The guards search at random.}
        - {do: override, tag: guard, order: random, max_speed: 650}
        - {do: set, tag: guard, colour: red}
        - {do: override, tag: guard, order: sequential, max_speed: 300, delay: 15}
        - {do: set, tag: guard, colour: blue}
  - {name: lookout, at: [3600, 1350], colour: grey, control_point: {}}
  - name: den
    at: [3600, 3700]
    colour: grey
    control_point: {actions: [{do: wait, seconds: 15}, go_next]}
  - {name: wolf, at: [3600, 3700], look: wolf, tags: [stranger], route: {points: [den, lookout]}}
  - {at: [3600, 2100], player_start: {spread: 300}}
