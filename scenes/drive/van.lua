-- A dog that touches the van takes the wheel, and drives it from flag to flag to the market.

local IDLE_SECONDS = 5

local function is_bot(herder)
  return world.referee():call("is_bot", herder)
end

local function driver(self)
  return self.driver and self.driver:parent() == self and self.driver
end

-- The driver stays in if there is no room to get out.
local function let_out(self)
  local herder = driver(self)
  if not herder then return end
  herder:set("got_out", world.time())
  herder:act("alight")
  if not herder:parent() then herder:show("van", nil) end
end

local function raise_flag(self, number)
  self.flag = world.find("flag" .. number)
  self.flag_number = number
  if self.flag then
    self.flag:act("set", { hidden = false })
    self.flag:set_label("Drive here")
  end
end

local function arrive_at_market(self)
  self:cancel("check")
  self:act("stop", { component = { "objective", "trigger" } })
  world.act("set", { tag = "hay", tags = {} })
  world.act("start", { actors = { "market" } })
  world.find("market"):set_label(nil)
  world.referee():call("hint", "The market is open. Pen the flock!")
  let_out(self)
end

return {
  begin_play = function(self)
    self.moved_at = world.time()
    self:every(0.2, "check")
    world.find("market"):set_label("Shut until the van comes")
    raise_flag(self, 1)
  end,

  -- A person can take over from a bot, and anyone from a driver who has stopped.
  fire = function(self, herder)
    local other = driver(self)
    if other == herder or world.time() < (herder:get("got_out") or -1) + 1 then return end
    if other then
      if not (self.is_idle or is_bot(other) and not is_bot(herder)) then return end
      let_out(self)
    end
    herder:act("drive", { vehicle = self })
    if herder:parent() ~= self then return end
    self.driver, self.moved_at, self.is_idle = herder, world.time(), false
    herder:show("van", { menu = { "Get out" }, at = "bottom" })
    world.referee():call("hint", "Drive to the flags. Sheep follow the hay. Leave none behind!")
  end,

  check = function(self)
    local x, y = self:velocity()
    if x ~= 0 or y ~= 0 then self.moved_at = world.time() end
    self.is_idle = world.time() - self.moved_at > IDLE_SECONDS
    self:act(self.is_idle and "start" or "stop", { component = "objective" })
    self:set_label(not driver(self) and "Get in" or nil)
    for _, herder in ipairs(self:overlapping()) do
      local is_deserted = self.driver and not self.driver:alive()
      if is_deserted or self.is_idle and is_bot(herder) then self:call("fire", herder) end
    end

    if self:distance(self.flag) < 600 then
      self.flag:act("play", { sound = "pen" })
      self.flag:destroy()
      raise_flag(self, self.flag_number + 1)
      if not self.flag then arrive_at_market(self) end
    end
  end,

  on = {
    choose = function(self, herder, menu)
      if menu == "van" then let_out(self) end
    end,
  },
}
