-- Whoever finds a coin, everyone is paid.

return {
  fire = function(self)
    if self:alive() then
      self:act("play", { sound = "coin" })
      self:destroy()
      for _, herder in ipairs(world.referee():call("people")) do
        world.find("shop"):call("pay", herder, 1)
      end
    end
  end,
}
