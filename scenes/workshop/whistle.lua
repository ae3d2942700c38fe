-- Every script hears the "use" button. This one makes the sheep near that herder stand for a while.
-- Every script hears of a new herder too, and this one shows its player round.

local GUIDE = {
  "The blue marker calls the lambs. The green one opens the orchard.",
  "Press the use key to whistle the flock still.",
}

return {
  join = function(self, herder)
    for _, line in ipairs(GUIDE) do
      herder:send("say", { line }, { to = "owner" })
    end
  end,

  use = function(self, herder)
    if self.held then
      return
    end
    self.held = herder:near(1500, "sheep")
    for _, sheep in ipairs(self.held) do
      sheep:act("stop", { component = "flock" })
    end
    self:after(3, "release")
  end,

  release = function(self)
    -- Some may have been penned meanwhile. An actor that has gone ignores what it is told.
    for _, sheep in ipairs(self.held) do
      sheep:act("start", { component = "flock" })
    end
    self.held = nil
  end,
}
