-- A dog on a lever swings the bridge across the river for a while. It never swings away under
-- anyone.

local OPEN_SECONDS, SWING_SECONDS = 15, 1.5

local function swing(self, is_open)
  self.is_open = is_open
  self:act("play", { sound = "hurdle" })
  self:act("move", { heading = is_open and 0 or 90, seconds = SWING_SECONDS })
  world.act("set", { tag = "lever", look = is_open and "lever_on" or "lever" })
  world.act(is_open and "stop" or "start", { tag = "lever", component = "objective" })

  local delay = is_open and SWING_SECONDS or 0
  world.act(is_open and "stop" or "start", { tag = "barrier", delay = delay })
  world.act("set", { tag = "barrier", hidden = is_open, delay = delay })
end

return {
  begin_play = function(self)
    self.shuts_at = 0
    self:act("move", { heading = 90 })
    self:every(0.1, "work")
  end,

  work = function(self)
    for _, lever in ipairs(world.tagged("lever")) do
      if #lever:overlapping() > 0 then self.shuts_at = world.time() + OPEN_SECONDS end
    end
    local left = math.max(self.shuts_at - world.time(), 0)
    if left > 0 and not self.is_open then
      swing(self, true)
    elseif left == 0 and self.is_open and #self:overlapping() == 0 then
      swing(self, false)
    end
    world.show("timer", self.is_open and { bar = left / OPEN_SECONDS, label = "Bridge" } or nil)
  end,
}
