-- A wolf patrols under its move order until it sees a straggler. It runs that down and drags it
-- to the den, slowly enough for a dog to come and bark.

local SPEEDS = { patrol = 280, hunt = 720, drag = 200, flee = 950, rest = 0 }
local LABELS = { hunt = "!", drag = "Bark at me!" }
local SIGHT, EARSHOT = 1600, 1500

-- Bots are asked to bark only at a wolf that is up to something.
local function become(self, mood, seconds)
  self.mood = mood
  self:act("set", { max_speed = SPEEDS[mood] })
  self:set_label(LABELS[mood])
  self:act(LABELS[mood] and "start" or "stop", { component = "objective" })
  self:cancel("patrol")
  if seconds then self:after(seconds, "patrol") end
end

local function is_straggler(sheep)
  return not sheep:parent() and #sheep:near(350, "sheep") < 3
    and #sheep:near(600, "dog") == 0 and #sheep:near(1000, "lit") == 0
end

local function go_home(self)
  self:act("go_to", { to = self:near(100000, "den")[1] })
end

return {
  begin_play = function(self)
    become(self, "patrol")
    self:after(8, "look") -- the players get a head start
  end,

  patrol = function(self)
    become(self, "patrol")
    self:act("go_next")
  end,

  look = function(self)
    self:after(0.5, "look")
    if self.mood ~= "patrol" then return end
    for _, sheep in ipairs(self:near(SIGHT, "sheep")) do
      if is_straggler(sheep) and world.line_of_sight(self, sheep) then
        become(self, "hunt", 6)
        self:act("play", { sound = "howl" })
        return self:act("go_to", { to = sheep })
      end
    end
  end,

  arrive = function(self, other)
    if self.mood == "hunt" and other:has_tag("sheep") and not other:parent() then
      self.prey = other
      other:attach(self, 130, 0, 90)
      other:act("play", { sound = "bleat" })
      become(self, "drag")
      go_home(self)
    elseif self.mood == "drag" and other:has_tag("den") then
      if self.prey:alive() then world.referee():call("lose_sheep", self.prey) end
      become(self, "rest", 12)
    end
  end,

  on = {
    bark = function(self, herder)
      if self:distance(herder) > (herder:get("loud") and 2 * EARSHOT or EARSHOT) then return end
      if self.mood == "drag" then self.prey:act("detach") end
      become(self, "flee", 9)
      go_home(self)
    end,
  },
}
