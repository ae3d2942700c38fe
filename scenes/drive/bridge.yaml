# Level 2: a swing bridge that does not stay open, and the first wolf.
name: Mill Bridge
include: shared.yaml
world: {map: {file: bridge.tmx}}

kinds:
  # Its trigger's area is the deck.
  bridge: {look: planks, script: bridge.lua, trigger: {}}
  barrier: {kind: gate, tags: [barrier]}
  bridge_lever: {kind: lever, tags: [lever]}
  far_bank:
    kind: hint
    properties: {hint: "A wolf! It takes sheep that stray. Run at it and bark."}
  prowler: {kind: wolf, route: {points: [reeds, oak, stones], order: sequential}}

actors:
  - kind: level
    name: level
    properties:
      number: 2
      title: Mill Bridge
      par: 75
      hint: Bring the flock to the river. A lever swings the bridge, but not for long.
    trigger: {tasks: [{do: change_scene, scene: road.yaml}]}
