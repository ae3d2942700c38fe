-- Each player's coins, and what they buy. Both are in storage, so they follow the player from
-- level to level and from room to room.

local GOODS = {
  { name = "whistle", price = 10, label = "Whistle: sheep follow you" },
  { name = "boots", price = 20, label = "Boots: run faster" },
  { name = "big bark", price = 30, label = "Big bark: wolves hear it from afar" },
  { name = "gold coat", price = 60, label = "A golden coat" },
}
local WHISTLE_SECONDS, BREATH_SECONDS = 5, 12

local function purse(herder)
  return "drive/coins/" .. herder:identity()
end

local function receipt(herder, item)
  return "drive/owns/" .. item .. "/" .. herder:identity()
end

local function owns(herder, item)
  return storage.get(receipt(herder, item)) == true
end

local function kit_out(herder)
  herder:show("coins", { counter = storage.get(purse(herder)) or 0, label = "Your coins" })
  herder:set("loud", owns(herder, "big bark"))
  if owns(herder, "boots") then herder:act("set", { max_speed = 1150 }) end
  if owns(herder, "gold coat") then herder:act("set", { colour = "#ffc928" }) end
end

local function open(herder)
  local coins, menu = storage.get(purse(herder)) or 0, {}
  for i, item in ipairs(GOODS) do
    local is_owned = owns(herder, item.name)
    menu[i] = {
      name = item.name,
      label = item.label .. (is_owned and " (yours)" or " (" .. item.price .. ")"),
      disabled = is_owned or coins < item.price,
    }
  end
  menu[#menu + 1] = "Close"
  herder:show("shop", { label = "Shop: you have " .. coins .. " coins", menu = menu })
end

-- The menu may be out of date, since a player can be in two rooms at once.
local function sell(herder, item)
  if not owns(herder, item.name) and (storage.get(purse(herder)) or 0) >= item.price then
    storage.add(purse(herder), -item.price)
    storage.set(receipt(herder, item.name), true)
    herder:act("play", { sound = "coin" })
  end
  kit_out(herder)
end

-- Sheep follow whatever has the tag "lure".
local function whistle(self, herder)
  if world.time() < (herder:get("next_whistle") or 0) then return end
  herder:set("next_whistle", world.time() + BREATH_SECONDS)
  herder:act("set", { tags = { "dog", "lure" } })
  herder:act("play", { sound = "whistle" })
  herder:set_label("♪ Follow me")
  self:after(WHISTLE_SECONDS, "hush", herder)
end

return {
  join = function(self, herder)
    kit_out(herder)
  end,

  pay_all = function(self, coins)
    for _, herder in ipairs(world.referee():call("people")) do
      storage.add(purse(herder), coins)
      kit_out(herder)
    end
  end,

  hush = function(self, herder)
    herder:act("set", { tags = { "dog" } })
    herder:set_label(nil)
  end,

  on = {
    press = function(self, herder, button)
      if button == "whistle" and owns(herder, "whistle") then
        whistle(self, herder)
      else
        open(herder)
      end
    end,

    choose = function(self, herder, menu, option)
      if menu ~= "shop" then return end
      herder:show("shop", nil)
      for _, item in ipairs(GOODS) do
        if option == item.name then sell(herder, item) end
      end
    end,
  },
}
