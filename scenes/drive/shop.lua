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

local function open(self, herder)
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
  self.customers[herder] = true
  herder:show("shop", { label = "Shop: you have " .. coins .. " coins", menu = menu })
end

local function close(self, herder)
  self.customers[herder] = nil
  herder:show("shop", nil)
end

local function refresh(self, herder)
  kit_out(herder)
  if self.customers[herder] then open(self, herder) end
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
  local wait = math.ceil((herder:get("next_whistle") or 0) - world.time())
  if wait > 0 then
    herder:show("breath", { text = "You can whistle again in " .. wait .. " s.", at = "bottom" })
    return self:after(1.5, "hide", herder, "breath")
  end
  herder:set("next_whistle", world.time() + BREATH_SECONDS)
  herder:act("set", { tags = { "dog", "lure" } })
  herder:act("play", { sound = "whistle" })
  herder:set_label("♪ Follow me")
  self:after(WHISTLE_SECONDS, "hush", herder)
end

return {
  post_load = function(self)
    self.customers = {}
  end,

  begin_play = function(self)
    self:every(1, "refresh_all") -- a purse may change in another room
  end,

  join = refresh,
  leave = close,

  refresh_all = function(self)
    for _, herder in ipairs(world.herders()) do refresh(self, herder) end
  end,

  pay = function(self, herder, coins)
    storage.add(purse(herder), coins)
    refresh(self, herder)
  end,

  hide = function(self, herder, widget)
    herder:show(widget, nil)
  end,

  hush = function(self, herder)
    herder:act("set", { tags = { "dog" } })
    herder:set_label(nil)
  end,

  on = {
    press = function(self, herder, button)
      if button == "whistle" and owns(herder, "whistle") then
        whistle(self, herder)
      elseif self.customers[herder] then
        close(self, herder)
      else
        open(self, herder)
      end
    end,

    choose = function(self, herder, menu, option)
      if menu ~= "shop" then return end
      close(self, herder)
      for _, item in ipairs(GOODS) do
        if option == item.name then sell(herder, item) end
      end
    end,
  },
}
