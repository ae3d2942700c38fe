-- Scores for the first herder to reach it, and rots if none does.

return {
  begin_play = function(self)
    self:set_lifespan(8)
    self:watch(120, "player")
    if self:get("worth") > 1 then
      self:act("set", { colour = "#f0e442" })
    end
  end,

  overlap_begin = function(self, herder)
    if self:alive() then
      herder:set("apples", herder:get("apples") + 1)
      herder:act("score", { points = self:get("worth") })
      self:destroy()
    end
  end,
}
