-- Pays a coin for each press.
local function pay(self, herder, coins)
  herder:set("coins", coins)
  herder:show("coins", { counter = coins, label = "Coins" })
end

return {
  join = function(self, herder) pay(self, herder, 0) end,
  on = { press = function(self, herder) pay(self, herder, herder:get("coins") + 1) end },
}
