world: {map: {file: grid.map, cell: 500}}
actors:
  - {name: rock, at: [1200, 300], obstacle: {shape: circle, radius: 100, sides: 130}}
=== grid.map
type octile
height 2
width 3
map
@..
..@
