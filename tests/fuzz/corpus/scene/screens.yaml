world: {size: [4000, 4000]}
controls: {bark: false, hurdles: 1, buttons: [{name: whistle, label: Whistle, key: Q}, {name: dig}]}
actors: [{at: [2000, 2000], script: screens.lua}]
=== screens.lua
return {
  join = function(self, herder)
    world.show("goal", "Find the coins")
    world.show("best", { table = { { "Ada", 3 }, { "Bo" } }, columns = { "Who", "Coins" } })
    herder:show("coins", { counter = 0, label = "Coins", at = "top" })
    herder:show("life", { bar = herder:steer(), max = 2, colour = "red" })
    herder:show("shop", { menu = { "hat", { name = "crown", label = "Crown", disabled = true } } })
    self:set_label("Shop")
  end,
  on = {
    press = function(self, herder, button)
      if button == "dig" then herder:show("shop", nil) end
    end,
  },
}
