-- A dog lights it by touch.

return {
  fire = function(self)
    world.spawn { kind = "lit", at = { self:position() } }
    self:act("play", { sound = "click" })
    self:destroy()
  end,
}
