# Forty cars on two-way streets 60 m apart. Nothing here says where the junctions are or who goes
# first: the cars work that out from each other's plans. Each colour goes round its own loop.
format: 1
name: Town
world:
  size: [21000, 15000]
kinds:
  bend: {hidden: true, control_point: {}}
  car: {vehicle: {}, net: {cull_distance: 20000}}
  house: {colour: "#b5654a", obstacle: {shape: rectangle, half_width: 800, half_height: 700}}
  block:
    colour: "#8c8f99"
    obstacle: {shape: rectangle, half_width: 1900, half_height: 700}
    children:
      - {kind: house, at: [-1100, -2300]}
      - {kind: house, at: [1100, -2300]}
  street: {look: road, trigger: {half_width: 9520, half_height: 520, active: false}}
  avenue: {look: road, trigger: {half_width: 520, half_height: 6520, active: false}}
  red: {kind: car, colour: red}
  blue: {kind: car, colour: blue}
  yellow: {kind: car, colour: yellow}
  white: {kind: car, colour: white, look: van}
  orange: {kind: car, colour: orange}
  purple: {kind: car, colour: purple}
  green: {kind: car, colour: green}
  black: {kind: car, colour: black}
actors:
  - {kind: block, at: [4500, 5650], heading: 0}
  - {kind: block, at: [9350, 4500], heading: 90}
  - {kind: block, at: [16500, 3350], heading: 180}
  - {kind: block, at: [4500, 9350], heading: 180}
  - {name: pond, at: [10500, 11200], look: water,
     obstacle: {shape: circle, radius: 1100, sides: 14}}
  - {kind: block, at: [16500, 11650], heading: 0}
  - {at: [10500, 9000], player_start: {spread: 500}}

  # The red cars, clockwise.
  - {name: red_nw, kind: bend, at: [1700, 1700]}
  - {name: red_ne, kind: bend, at: [19300, 1700]}
  - {name: red_se, kind: bend, at: [19300, 13300]}
  - {name: red_sw, kind: bend, at: [1700, 13300]}
  - {kind: red, at: [1700, 3200], heading: 270,
     route: {points: [red_nw, red_ne, red_se, red_sw]}}
  - {kind: red, at: [17800, 1700], heading: 0,
     route: {points: [red_ne, red_se, red_sw, red_nw]}}
  - {kind: red, at: [19300, 11800], heading: 90,
     route: {points: [red_se, red_sw, red_nw, red_ne]}}
  - {kind: red, at: [3200, 13300], heading: 180,
     route: {points: [red_sw, red_nw, red_ne, red_se]}}
  - {kind: red, at: [11900, 1700], heading: 0,
     route: {points: [red_ne, red_se, red_sw, red_nw]}}

  # The blue cars, anticlockwise.
  - {name: blue_nw, kind: bend, at: [1300, 1300]}
  - {name: blue_sw, kind: bend, at: [1300, 13700]}
  - {name: blue_se, kind: bend, at: [19700, 13700]}
  - {name: blue_ne, kind: bend, at: [19700, 1300]}
  - {kind: blue, at: [2800, 1300], heading: 180,
     route: {points: [blue_nw, blue_sw, blue_se, blue_ne]}}
  - {kind: blue, at: [1300, 12200], heading: 90,
     route: {points: [blue_sw, blue_se, blue_ne, blue_nw]}}
  - {kind: blue, at: [18200, 13700], heading: 0,
     route: {points: [blue_se, blue_ne, blue_nw, blue_sw]}}
  - {kind: blue, at: [19700, 2800], heading: 270,
     route: {points: [blue_ne, blue_nw, blue_sw, blue_se]}}
  - {kind: blue, at: [12300, 13700], heading: 0,
     route: {points: [blue_se, blue_ne, blue_nw, blue_sw]}}

  # The yellow cars, anticlockwise.
  - {name: yellow_nw, kind: bend, at: [1300, 1300]}
  - {name: yellow_sw, kind: bend, at: [1300, 7700]}
  - {name: yellow_se, kind: bend, at: [13700, 7700]}
  - {name: yellow_ne, kind: bend, at: [13700, 1300]}
  - {kind: yellow, at: [8700, 1300], heading: 180,
     route: {points: [yellow_nw, yellow_sw, yellow_se, yellow_ne]}}
  - {kind: yellow, at: [1300, 6200], heading: 90,
     route: {points: [yellow_sw, yellow_se, yellow_ne, yellow_nw]}}
  - {kind: yellow, at: [12200, 7700], heading: 0,
     route: {points: [yellow_se, yellow_ne, yellow_nw, yellow_sw]}}
  - {kind: yellow, at: [13700, 2800], heading: 270,
     route: {points: [yellow_ne, yellow_nw, yellow_sw, yellow_se]}}
  - {kind: yellow, at: [6300, 7700], heading: 0,
     route: {points: [yellow_se, yellow_ne, yellow_nw, yellow_sw]}}

  # The white vans, anticlockwise.
  - {name: white_nw, kind: bend, at: [7300, 7300]}
  - {name: white_sw, kind: bend, at: [7300, 13700]}
  - {name: white_se, kind: bend, at: [19700, 13700]}
  - {name: white_ne, kind: bend, at: [19700, 7300]}
  - {kind: white, at: [8800, 7300], heading: 180,
     route: {points: [white_nw, white_sw, white_se, white_ne]}}
  - {kind: white, at: [7300, 12200], heading: 90,
     route: {points: [white_sw, white_se, white_ne, white_nw]}}
  - {kind: white, at: [9300, 13700], heading: 0,
     route: {points: [white_se, white_ne, white_nw, white_sw]}}
  - {kind: white, at: [19700, 8800], heading: 270,
     route: {points: [white_ne, white_nw, white_sw, white_se]}}
  - {kind: white, at: [15300, 13700], heading: 0,
     route: {points: [white_se, white_ne, white_nw, white_sw]}}

  # The orange cars, clockwise.
  - {name: orange_nw, kind: bend, at: [7700, 1700]}
  - {name: orange_ne, kind: bend, at: [13300, 1700]}
  - {name: orange_se, kind: bend, at: [13300, 13300]}
  - {name: orange_sw, kind: bend, at: [7700, 13300]}
  - {kind: orange, at: [7700, 3200], heading: 270,
     route: {points: [orange_nw, orange_ne, orange_se, orange_sw]}}
  - {kind: orange, at: [8900, 1700], heading: 0,
     route: {points: [orange_ne, orange_se, orange_sw, orange_nw]}}
  - {kind: orange, at: [13300, 11800], heading: 90,
     route: {points: [orange_se, orange_sw, orange_nw, orange_ne]}}
  - {kind: orange, at: [9200, 13300], heading: 180,
     route: {points: [orange_sw, orange_nw, orange_ne, orange_se]}}
  - {kind: orange, at: [13300, 5900], heading: 90,
     route: {points: [orange_se, orange_sw, orange_nw, orange_ne]}}

  # The purple cars, clockwise.
  - {name: purple_nw, kind: bend, at: [1700, 7700]}
  - {name: purple_ne, kind: bend, at: [13300, 7700]}
  - {name: purple_se, kind: bend, at: [13300, 13300]}
  - {name: purple_sw, kind: bend, at: [1700, 13300]}
  - {kind: purple, at: [1700, 9200], heading: 270,
     route: {points: [purple_nw, purple_ne, purple_se, purple_sw]}}
  - {kind: purple, at: [3300, 7700], heading: 0,
     route: {points: [purple_ne, purple_se, purple_sw, purple_nw]}}
  - {kind: purple, at: [13300, 8900], heading: 90,
     route: {points: [purple_se, purple_sw, purple_nw, purple_ne]}}
  - {kind: purple, at: [6100, 13300], heading: 180,
     route: {points: [purple_sw, purple_nw, purple_ne, purple_se]}}
  - {kind: purple, at: [9300, 7700], heading: 0,
     route: {points: [purple_ne, purple_se, purple_sw, purple_nw]}}

  # The green cars, clockwise.
  - {name: green_nw, kind: bend, at: [7700, 1700]}
  - {name: green_ne, kind: bend, at: [19300, 1700]}
  - {name: green_se, kind: bend, at: [19300, 7300]}
  - {name: green_sw, kind: bend, at: [7700, 7300]}
  - {kind: green, at: [7700, 6100], heading: 270,
     route: {points: [green_nw, green_ne, green_se, green_sw]}}
  - {kind: green, at: [14900, 1700], heading: 0,
     route: {points: [green_ne, green_se, green_sw, green_nw]}}
  - {kind: green, at: [19300, 5800], heading: 90,
     route: {points: [green_se, green_sw, green_nw, green_ne]}}
  - {kind: green, at: [11800, 7300], heading: 180,
     route: {points: [green_sw, green_nw, green_ne, green_se]}}
  - {kind: green, at: [10400, 1700], heading: 0,
     route: {points: [green_ne, green_se, green_sw, green_nw]}}

  # The black cars, anticlockwise.
  - {name: black_nw, kind: bend, at: [13300, 1300]}
  - {name: black_sw, kind: bend, at: [13300, 13700]}
  - {name: black_se, kind: bend, at: [19700, 13700]}
  - {name: black_ne, kind: bend, at: [19700, 1300]}
  - {kind: black, at: [14800, 1300], heading: 180,
     route: {points: [black_nw, black_sw, black_se, black_ne]}}
  - {kind: black, at: [13300, 3300], heading: 90,
     route: {points: [black_sw, black_se, black_ne, black_nw]}}
  - {kind: black, at: [16800, 13700], heading: 0,
     route: {points: [black_se, black_ne, black_nw, black_sw]}}
  - {kind: black, at: [19700, 5700], heading: 270,
     route: {points: [black_ne, black_nw, black_sw, black_se]}}
  - {kind: black, at: [13300, 10400], heading: 90,
     route: {points: [black_sw, black_se, black_ne, black_nw]}}

  # The streets are only paint: a flat look fills a trigger's area. The cars know nothing of them.
  - {kind: street, at: [10500, 1500]}
  - {kind: street, at: [10500, 7500]}
  - {kind: street, at: [10500, 13500]}
  - {kind: avenue, at: [1500, 7500]}
  - {kind: avenue, at: [7500, 7500]}
  - {kind: avenue, at: [13500, 7500]}
  - {kind: avenue, at: [19500, 7500]}
