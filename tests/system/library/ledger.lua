-- As many properties as an actor may have, after those that its pen shows.
return {
  begin_play = function(self)
    for line = 1, 64 do
      self:set("line" .. line, 0)
    end
  end,
}
