-- Where a road runs into the woods, no dog could get behind a sheep, so it turns back by itself.

local NUDGE = 200

return {
  begin_play = function(self)
    self:every(0.1, "turn_back")
  end,

  turn_back = function(self)
    local is_north = select(2, self:position()) < select(2, world.size()) / 2
    for _, sheep in ipairs(self:overlapping()) do
      sheep:act("push", { velocity = { 0, is_north and NUDGE or -NUDGE } })
    end
  end,
}
