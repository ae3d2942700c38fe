-- A car frightens sheep unless it is waiting at the lights, and sounds its horn at a near miss.

return {
  begin_play = function(self)
    self:watch(420, "sheep")
  end,

  wait_if = function(self, must_wait)
    if must_wait == (self.is_waiting or false) then return end
    self.is_waiting = must_wait
    self:act(must_wait and "stop" or "start", { component = "route" })
    self:act("set", { tags = must_wait and { "car" } or { "car", "danger" } })
  end,

  overlap_begin = function(self)
    local _, speed = self:velocity()
    if math.abs(speed) > 200 and not self.has_hooted then
      self.has_hooted = true
      self:act("play", { sound = "horn" })
      world.referee():call("penalise", 2, "A near miss!")
    end
  end,
}
