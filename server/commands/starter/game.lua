-- The referee: it hears all that happens, and lasts from round to round.

local WHISTLE_REACH = 2000
local WHISTLE_PULL = 400
local WHISTLE_REST = 2

local function show_best_time()
  local best = storage.get("best time")
  if best then
    world.show("best", { counter = best, label = "Best time, in seconds" })
  end
end

-- Draws the sheep that hear it toward the herder.
---@param herder drover.Actor
local function whistle(herder)
  local x, y = herder:position()
  for _, sheep in ipairs(herder:near(WHISTLE_REACH, "sheep")) do
    local sheep_x, sheep_y = sheep:position()
    local scale = WHISTLE_PULL / math.max(sheep:distance(herder), 1)
    sheep:act("push", { velocity = { (x - sheep_x) * scale, (y - sheep_y) * scale } })
  end
end

---@type drover.Script
return {
  round_start = function(self)
    self.started = world.time()
    world.act("say", { text = "Pen the sheep. They run from the wolf, and come to a whistle." })
    show_best_time()
  end,

  round_end = function(self, reason)
    if reason ~= "goal" then return end
    local seconds = math.floor(world.time() - self.started)
    if seconds < (storage.get("best time") or math.huge) then
      storage.set("best time", seconds)
      world.act("end_round", { text = "A new best time: " .. seconds .. " seconds", won = true })
      show_best_time()
    end
  end,

  on = {
    press = function(self, herder, button)
      if button == "whistle" and world.time() >= (herder:get("next_whistle") or 0) then
        herder:set("next_whistle", world.time() + WHISTLE_REST)
        whistle(herder)
      end
    end,
  },
}
