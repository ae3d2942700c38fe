-- Whoever finds a coin, everyone is paid.

return {
  fire = function(self)
    if self:alive() then
      self:act("play", { sound = "coin" })
      self:destroy()
      world.find("shop"):call("pay_all", 1)
    end
  end,
}
