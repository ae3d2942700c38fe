-- All rooms keep one till. They use a fixed number of keys, so storage does not grow.

local function account(herder)
  return "coins/" .. herder:identity():sub(-1)
end

return {
  join = function(self, herder)
    herder:show("coins", { counter = storage.get(account(herder)) or 0 })
  end,

  round_end = function(self)
    world.set_clock(2)
    storage.set("richest", storage.top("coins/", 3))
  end,

  on = {
    press = function(self, herder)
      local coins = storage.add(account(herder), 1)
      storage.add("till", 1)
      herder:set("coins", coins)
      herder:show("coins", { counter = coins })
      world.find("stall"):act("play", { sound = "till" })
    end,

    chat = function(self, herder, text)
      world.show("heard", text)
    end,
  },
}
