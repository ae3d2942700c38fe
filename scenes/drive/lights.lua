-- The lights of a road that runs north and south. A dog on a lever beside them turns them red.

local RED_SECONDS = 12
local HALF_ROAD, HALF_CROSSING = 500, 1000

local function is_on_road(self, car)
  return math.abs(car:position() - self:position()) < HALF_ROAD
end

-- A car that is too near to stop drives on over the crossing.
local function must_stop(self, car)
  local ahead = (select(2, self:position()) - select(2, car:position()))
    * math.sin(math.rad(car:heading()))
  return ahead > HALF_CROSSING
end

local function show(self, is_red)
  for _, signal in ipairs(self:near(2000, "signal")) do
    signal:act("set", { colour = is_red and "#ff3b30" or "#34d058" })
  end
  for _, lever in ipairs(self:near(2000, "lever")) do
    lever:act("set", { look = is_red and "lever_on" or "lever" })
    lever:act(is_red and "stop" or "start", { component = "objective" })
  end
end

return {
  begin_play = function(self)
    self.red_until = 0
    self:every(0.1, "direct")
  end,

  direct = function(self)
    for _, lever in ipairs(self:near(2000, "lever")) do
      if #lever:overlapping() > 0 then self.red_until = world.time() + RED_SECONDS end
    end
    local left = self.red_until - world.time()
    show(self, left > 0)
    self:set_label(left > 0 and "Cross now: " .. math.ceil(left) or nil)

    for _, car in ipairs(world.tagged("car")) do
      if is_on_road(self, car) then car:call("wait_if", left > 0 and must_stop(self, car)) end
    end
  end,
}
