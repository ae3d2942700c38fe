-- A construction script makes each lamb its own size and pace before it comes into play.
-- A lamb then counts its neighbours, and turns grey while it has none.

local function show_mood(self)
  local friends = #self:overlapping()
  self:set("friends", friends)
  self:act("set", { colour = friends > 0 and "#fff6dd" or "#9aa0a6" })
end

return {
  construct = function(self)
    self:add { radius = math.random(28, 40) }
  end,

  begin_play = function(self)
    self:act("set", { flock = { group = "sheep", cruise_speed = math.random(120, 200) } })
    self:watch("neighbours")
    show_mood(self)
  end,

  overlap_begin = show_mood,
  overlap_end = show_mood,
}
