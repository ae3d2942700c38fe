-- Drops an apple every two seconds. A timer names its function, so that a checkpoint can hold it.

local REACH = 500

return {
  begin_play = function(self)
    self.dropped = 0
    self:every(2, "drop")
  end,

  drop = function(self)
    local x, y = self:position()
    local angle = math.random() * 2 * math.pi
    self.dropped = self.dropped + 1

    -- A deferred actor can be set up before its own script begins to play.
    local apple = world.defer {
      kind = "apple",
      at = { x + REACH * math.cos(angle), y + REACH * math.sin(angle) },
    }
    apple:set("worth", self.dropped % 5 == 0 and 3 or 1)
    apple:finish()
  end,
}
