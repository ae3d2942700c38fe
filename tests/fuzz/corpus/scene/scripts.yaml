world: {size: [2000, 2000]}
actors:
  - {name: s, at: [100, 100], script: s.lua, properties: {n: 1}}
  - {name: p, at: [500, 500], control_point: {}}
  - {at: [400, 400], route: {points: [p], order: {type: own, by: 2}}}
=== s.lua
return {
  tick = function(self, seconds)
    local list = self:near(900)
    table.sort(list, function(a, b) return a:id() < b:id() end)
    for k, v in pairs(list) do print(k, ("%s %5.1f"):format(v:name(), self:distance(v))) end
    self.text = table.concat({("ab"):rep(3):gsub("a+", "%0"), math.sin(seconds)}, ",")
    self:act("move", {to = {world.time(), 5}})
    self:after(0, "later", world.find("p"))
  end,
  later = function(self, p) self:attach(p, 1, 2, 3) p:set_lifespan(0.1) end,
}
=== orders/own.lua
return {name = "Own", description = "Mine.", parameters = {by = 1},
  next = function(self, route) return route:judge(1) == "go" and #route.points or "wait" end}
