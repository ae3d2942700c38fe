-- Runs each level: it sizes the flock, keeps the time, gives the stars and keeps the records.

local COINS_A_STAR = 3
local SECONDS_A_SHEEP = 5
local BOT_SPEED = 700
local SCORE_SECONDS = 0.2
-- To earn a level's stars, a player must run for that share of its time, or for that long.
local FAIR_SHARE, FAIR_SECONDS = 0.25, 20
local AWAY_SECONDS = 30

local function clock(seconds)
  return string.format("%d:%02d", seconds // 60, seconds % 60 // 1)
end

local function level(key)
  return world.find("level"):get(key)
end

local function seconds_taken(self)
  return world.time() - self.began + self.penalty
end

-- By whole seconds, as the clock shows them.
local function is_on_par(self)
  return seconds_taken(self) // 1 <= level("par")
end

local function note_who_runs(self)
  for _, herder in ipairs(world.herders()) do
    local x, y = herder:steer()
    local player = self.players[herder:identity()]
    if (x ~= 0 or y ~= 0) and player.ran_at < world.time() then
      player.ran, player.ran_at = player.ran + SCORE_SECONDS, world.time()
    end
  end
end

-- Nobody gets a best time by joining at the end, or by watching bots.
local function has_helped(self, herder)
  local needed = math.min(FAIR_SHARE * (world.time() - self.began), FAIR_SECONDS)
  return self.players[herder:identity()].ran >= needed
end

-- Times are stored negative, since storage.top gives the highest first.
local function keep_records(herder, stars, seconds)
  local who = herder:identity()
  local stars_key = "drive/stars/" .. level("number") .. "/" .. who
  local time_key = "drive/time/" .. level("number") .. "/" .. who
  storage.set("drive/name/" .. who, herder:get("herder.name"))
  storage.set(stars_key, math.max(stars, storage.get(stars_key) or 0))
  storage.set(time_key, math.max(-seconds, storage.get(time_key) or -seconds))
end

local function best_times()
  local prefix, rows = "drive/time/" .. level("number") .. "/", {}
  for place, row in ipairs(storage.top(prefix, 3)) do
    rows[place] = { storage.get("drive/name/" .. row.key:sub(#prefix + 1)), clock(-row.value) }
  end
  return rows
end

-- A phone has little room beside the result, so this has the main news.
local function heading(stars, seconds, counts)
  local best = storage.top("drive/time/" .. level("number") .. "/", 1)[1]
  local is_record = counts and (not best or seconds // 1 < -best.value // 1)
  return string.format("%s%s  %s in %s%s%s", ("★"):rep(stars), ("☆"):rep(3 - stars),
    level("title"), clock(seconds), is_record and ", a new record!" or "",
    level("ending") and (is_record and " " or ". ") .. level("ending") or "")
end

local function win(self)
  local seconds = seconds_taken(self)
  local stars = 1 + (is_on_par(self) and 1 or 0) + (#world.tagged("coin") == 0 and 1 or 0)
  local helpers = {}
  for _, herder in ipairs(self:call("people")) do
    if has_helped(self, herder) then helpers[#helpers + 1] = herder end
  end
  world.act("end_round", { text = heading(stars, seconds, #helpers > 0), won = true })
  world.act("fire", { actors = { "level" }, delay = 9.5 })

  -- Storage comes last, so that the game goes on even if that is full.
  for _, herder in ipairs(helpers) do
    keep_records(herder, stars, seconds)
    world.find("shop"):call("pay", herder, stars * COINS_A_STAR)
  end
  for _, herder in ipairs(world.herders()) do
    local news = "+" .. stars * COINS_A_STAR .. " coins for the shop"
    if not has_helped(self, herder) then news = "You ran too little to earn these stars." end
    herder:show("earned", { text = news, at = "left" })
  end
  local best = best_times()
  if best[1] then world.show("best", { label = "Best times", table = best }) end
end

return {
  begin_play = function(self)
    self.players = {} -- by identity, so that one who comes back has lost nothing
    self:every(SCORE_SECONDS, "keep_score")
  end,

  round_start = function(self)
    self.began, self.penalty, self.lost = world.time(), 0, 0
    for _, player in pairs(self.players) do player.ran = 0 end
    self.coins = #world.tagged("coin")
    local best = best_times()[1]
    self.record = best and "\nBest: " .. best[2] .. ", " .. best[1] or ""
    world.set_clock(nil)
    world.show("best", nil)
    self:cancel("muster")
    self:after(0.2, "muster")
  end,

  join = function(self, herder)
    local who = herder:identity()
    self.players[who] = self.players[who] or { ran = 0, ran_at = world.time() }
    herder:show("earned", nil)
    -- Bots only trot, so that they help and do not take over.
    if self:call("is_bot", herder) then herder:act("set", { max_speed = BOT_SPEED }) end
  end,

  -- A larger crew has more sheep to drive.
  muster = function(self)
    for _ = 1, #world.herders() // 3 do
      world.act("spawn", { tag = "flock" })
    end
  end,

  keep_score = function(self)
    if select(2, world.round()) ~= "playing" then return end
    note_who_runs(self)
    local _, _, flock = world.goal()
    world.set_goal(flock - self.lost)
    if self.lost > flock / 2 then
      world.act("end_round", { text = "The wolves had too many. Try again!", won = false })
    end

    local left = #world.tagged("coin")
    world.show("stars", {
      label = level("number") .. ". " .. level("title"),
      at = "left",
      text = string.format("%s Home by %s\n%s Coins found: %d of %d",
        is_on_par(self) and "★" or "☆",
        clock(math.max(level("par") - self.penalty, 0)),
        left == 0 and "★" or "☆", self.coins - left, self.coins) .. self.record,
    })
  end,

  round_end = function(self, reason)
    world.show("hint", nil)
    if reason == "goal" then win(self) end
  end,

  -- The rest are for the other scripts to call.

  hint = function(self, text)
    world.show("hint", text)
  end,

  penalise = function(self, seconds, why)
    if select(2, world.round()) ~= "playing" then return end
    self.penalty = self.penalty + seconds
    world.act("say", { text = why .. " +" .. seconds .. " s" })
  end,

  lose_sheep = function(self, sheep)
    sheep:destroy()
    self.lost = self.lost + 1
    self:call("penalise", SECONDS_A_SHEEP, "A wolf has had a sheep.")
  end,

  is_bot = function(self, herder)
    return herder:identity():find("^bot:") ~= nil
  end,

  is_away = function(self, herder)
    return world.time() - self.players[herder:identity()].ran_at > AWAY_SECONDS
  end,

  -- The server's bots earn nothing and set no records. A person with two herders counts once.
  people = function(self)
    local people, seen = {}, {}
    for _, herder in ipairs(world.herders()) do
      if not self:call("is_bot", herder) and not seen[herder:identity()] then
        people[#people + 1], seen[herder:identity()] = herder, true
      end
    end
    return people
  end,
}
