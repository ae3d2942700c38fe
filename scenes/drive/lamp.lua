-- A dog lights it by touch.

return {
  begin_play = function(self)
    self:set_label("Light me")
  end,

  fire = function(self)
    world.spawn { kind = "lit", at = { self:position() } }
    self:act("play", { sound = "click" })
    self:destroy()
  end,
}
