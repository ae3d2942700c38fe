# What every level of the campaign includes.
world: {map: {file: field.tmx, cell: 200}}
game: {script: referee.lua, seats: 8, goal: 1, vote: false}
controls:
  hurdles: 2
  buttons:
    - {name: whistle, label: Whistle, key: Q}
    - {name: shop, label: Shop, key: B}
sounds: {whistle: art/whistle.ogg}

kinds:
  herder: {tags: [dog]}
  sheep:
    tags: [sheep]
    flock: {cruise_speed: 90, fear: 520, fear_radius: 1200, fears: [danger], follows: [lure]}
  # The referee has each of these spawn again for a larger crew.
  flock: {tags: [flock], spawner: {kind: sheep, count: 7}}

  # Its properties tell the referee about the level, and its trigger leads to the next.
  level: {script: sign.lua, trigger: {}}
  hint: {script: sign.lua, trigger: {tag: sheep, max_fires: 1}}
  signpost: {look: signpost, radius: 70, script: signpost.lua, trigger: {radius: 180, tag: dog}}
  coin: {look: coin, radius: 65, tags: [coin], script: coin.lua, trigger: {radius: 170, tag: dog}}
  gate: {colour: "#e8dcc0", obstacle: {}}
  # The objective brings a bot to it.
  lever:
    look: lever
    radius: 90
    script: sign.lua
    properties: {label: Step here}
    objective: {}
    trigger: {radius: 180, tag: dog}

  # A level gives each wolf a route between some haunts.
  wolf:
    look: wolf
    radius: 70
    tags: [danger]
    script: wolf.lua
    route: {}
    objective: {active: false, press: bark, reach: 1000, range: 5000}
  haunt: {hidden: true, control_point: {reach: 150, actions: [{do: wait, seconds: 1}, go_next]}}
  lit: {look: lantern, radius: 60, tags: [lit]} # wolves leave sheep alone near one
  den: {hidden: true, tags: [den]}

actors:
  - {name: shop, hidden: true, script: shop.lua}
