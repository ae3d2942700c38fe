-- Teaches the game. An actor wears its property `label` until its trigger fires, and then its
-- `hint` goes on everyone's screen. A level's own hint is there from the start.

local function give_hint(self)
  if self:get("hint") then world.referee():call("hint", self:get("hint")) end
end

return {
  begin_play = function(self)
    self:set_label(self:get("label"))
    if self:kind() == "level" then give_hint(self) end
  end,

  fire = function(self)
    self:set_label(nil)
    if select(2, world.round()) == "playing" then give_hint(self) end
  end,
}
