# Every component at work within a few ticks. Other targets play in this scene too, and
# tests/fixtures/farm-1.world is a save of it, so it must stay as it is.
world: {size: [6000, 5000]}
kinds:
  herder: {tags: [player], script: dog.lua, properties: {barks: 0}}
  sheep: {flock: {cruise_speed: 200}, tags: [sheep]}
  guard: {route: {points: [a, b, c], order: {type: random, nearest: 3}}}
actors:
  - {name: barn, at: [1000, 1000], spawner: {kind: sheep, count: 4, spread: 200, interval: 0.04}}
  - {name: fold, at: [1000, 1000], pen: {half_width: 400, half_height: 400, gate: right, team: red}}
  - {at: [2000, 1000], player_start: {spread: [100, 100]}}
  - {name: a, at: [3000, 500], control_point: {max_actors: 1, actions: [{do: wait, seconds: 0.1}, go_next]}}
  - {name: b, at: [3100, 500], control_point: {override: {max_speed: 900}}}
  - {name: c, at: [5000, 4000], control_point: {reach: 300}}
  - {name: d, at: [1000, 4000], control_point: {reach: 300}}
  - {kind: guard, at: [3000, 600]}
  - {at: [3000, 400], route: {points: [a, b, c], order: {type: steps, steps_front: 2}}}
  - {name: van, at: [2000, 4000], vehicle: {}, route: {points: [c, d]}}
  - {at: [1400, 4000], vehicle: {follow: van}}
  - name: rock
    at: [4000, 2000]
    obstacle: {shape: circle, radius: 200, sides: 5}
    children: [{name: flag, at: [0, 50], lifespan: 9, properties: {word: hi, up: true}}]
  - {name: kite, at: [500, 3000], attach: {to: van}, script: kite.lua}
  - name: plate
    at: [1000, 1000]
    trigger:
      radius: 300
      after: 0
      tasks:
        - {do: move, actors: rock, to: [4000, 2500], seconds: 3}
        - {do: load, section: yard}
        - {do: set, tag: sheep, colour: red, flock: {fear: 100}, delay: 0.1}
        - {do: back_to, step: 2, delay: 1}
sections:
  yard: [{at: [5000, 1000], obstacle: {shape: fence, points: [[0, 0], [300, 0], [300, 300]]}}]
game: {round_seconds: 20, teams: [red, blue]}
=== dog.lua
return {calls = {bark = function(self, ...)
  self:set("barks", self:get("barks") + 1)
  self.heard = {...}
  self:send("barked", {...})
end}}
=== kite.lua
return {
  begin_play = function(self)
    self.seen = {1, 2.5, "x", [true] = {self}}
    self:watch(600)
    self:every(0.1, "gust", 3)
    self.egg = world.defer {kind = "sheep", at = {700, 700}}
    world.spawn {at = {500, 500}, trigger = {radius = 90, tasks = {"destroy"}}}
  end,
  gust = function(self, by) self.seen[1] = self.seen[1] + by * math.random(3) end,
  overlap_begin = function(self, other) self.last = other:name() end,
}
