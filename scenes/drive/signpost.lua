-- Shows a player their stars and best times, and takes the room to any level that one of its
-- people has reached, once most of them have chosen that one.

local LEVELS = {
  { title = "Home Field", file = "../drive" },
  { title = "Mill Bridge", file = "bridge" },
  { title = "High Road", file = "road" },
  { title = "Wolf Wood", file = "night" },
  { title = "To Market", file = "market" },
}

local function record(what, number, herder)
  return storage.get("drive/" .. what .. "/" .. number .. "/" .. herder:identity())
end

local function is_open(number)
  for _, person in ipairs(world.referee():call("people")) do
    if record("stars", number - 1, person) then return true end
  end
  return number <= world.find("level"):get("number")
end

-- Whoever is away from the keys has no say, unless they have had it already.
local function is_agreed(self, number)
  local lead = 0
  for _, person in ipairs(world.referee():call("people")) do
    if self.wishes[person:identity()] == number then
      lead = lead + 1
    elseif not world.referee():call("is_away", person) then
      lead = lead - 1
    end
  end
  return lead > 0
end

local function option(number, herder)
  local stars, time = record("stars", number, herder) or 0, record("time", number, herder)
  local best = time and string.format("  %d:%02d", -time // 60, -time % 60 // 1) or ""
  return {
    name = tostring(number),
    label = ("★"):rep(stars) .. ("☆"):rep(3 - stars) .. "  " .. LEVELS[number].title .. best,
    disabled = not is_open(number),
  }
end

-- A path is relative to the present level, and the first is a folder above the others.
local function go_to(number)
  local folder = world.find("level"):get("number") == 1 and "drive/" or ""
  world.act("change_scene", { scene = folder .. LEVELS[number].file .. ".yaml" })
end

return {
  begin_play = function(self)
    self:set_label("Levels")
    self.wishes = {}
  end,

  overlap_begin = function(self, herder)
    local menu = {}
    for number = 1, #LEVELS do menu[number] = option(number, herder) end
    menu[#menu + 1] = "Stay here"
    herder:show("levels", { label = "Where to?", menu = menu })
  end,

  overlap_end = function(self, herder)
    herder:show("levels", nil)
  end,

  on = {
    choose = function(self, herder, menu, choice)
      if menu ~= "levels" then return end
      herder:show("levels", nil)
      local number = tonumber(choice)
      if not number then return end
      self.wishes[herder:identity()] = number
      if is_agreed(self, number) then return go_to(number) end
      local wish = herder:get("herder.name") .. " wants to go to " .. LEVELS[number].title
      world.act("say", { text = wish .. ". Choose it at the signpost to agree." })
    end,
  },
}
