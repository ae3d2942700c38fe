-- A bot that plays the campaign, shops, and checks and times what it finds:
--
--   drover simulate drive --bot-script scenes/drive/bot.lua --bots 3 --duration 15m
--   drover serve drive --max-rooms 11 --state load-test &
--   drover-bots --script scenes/drive/bot.lua --rooms 10 --bots 40 --duration 5m

-- The spots that a level's sheep must pass, from west to east, on their way to the pen.
local WAYS = {
  ["Drive"] = { { 5500, 3200 }, { 6400, 3200 } },
  ["Mill Bridge"] = { { 5300, 3600 }, { 7700, 3600 } },
  ["To Market"] = { { 8400, 3400 }, { 11400, 3200 }, { 13600, 4400 }, { 16400, 4600 } },
}
local STAND_BEHIND, WALK_ROUND = 350, 900

local round, is_over, coins_before
local next_visit, rests_until = 2, 0
local spot_x, spot_y, spot_since, dodges_until = 0, 0, 0, 0

local function toward(x, y, to_x, to_y)
  local length = math.max(math.sqrt((to_x - x) ^ 2 + (to_y - y) ^ 2), 1)
  return (to_x - x) / length, (to_y - y) / length, length
end

-- Where a sheep should go next.
local function next_spot(bot, pen, x, y)
  for _, spot in ipairs(WAYS[bot:standing().scene] or {}) do
    if x < spot[1] - 250 then return spot[1], spot[2] end
  end
  local pen_x, pen_y = pen:position()
  if pen:get("pen.gate") == "top" then
    return pen_x, pen_y - (math.abs(x - pen_x) > 750 and 1000 or 0)
  end
  return pen_x - (math.abs(y - pen_y) > 750 and 1100 or 0), pen_y
end

-- Gets behind the sheep that is farthest from home, by a wide berth if it is on the wrong side.
local function herd(bot)
  local pen, x, y = bot:nearest({ has = "pen" }), bot:position()
  local last, worst = nil, -math.huge
  for _, sheep in ipairs(pen and bot:actors({ has = "flock" }) or {}) do
    local sheep_x, sheep_y = sheep:position()
    local need = select(3, toward(sheep_x, sheep_y, pen:position())) - bot:distance(sheep) / 2
    if need > worst then last, worst = sheep, need end
  end
  -- A short run back finds sheep that are out of sight, and lets a cornered one out.
  if not last or bot:time() % 40 > 36 then return bot:go_to(3000, 4000) end

  local sheep_x, sheep_y = last:position()
  local on_x, on_y = toward(sheep_x, sheep_y, next_spot(bot, pen, sheep_x, sheep_y))
  local out_x, out_y = toward(sheep_x, sheep_y, x, y)
  if out_x * on_x + out_y * on_y < 0.2 then
    return bot:go_to(sheep_x - on_x * STAND_BEHIND, sheep_y - on_y * STAND_BEHIND)
  end
  local side = out_x * on_y - out_y * on_x > 0 and WALK_ROUND or -WALK_ROUND
  bot:go_to(sheep_x + on_y * side - on_x * 200, sheep_y - on_x * side - on_y * 200)
end

-- The levels mark their levers, wolves, van and flags as objectives.
local function run_errand(bot)
  local van = bot:nearest({ kind = "van" })
  local is_driving = van and van:get("vehicle.driver") == bot:herder():id()
  local best
  for _, actor in ipairs(bot:actors({ has = "objective" })) do
    if actor:get("objective.open") and actor:get("objective.driving") == (is_driving or false)
      and bot:distance(actor) < actor:get("objective.range")
      and (not best or bot:distance(actor) < bot:distance(best)) then
      best = actor
    end
  end
  if not best then return false end
  if is_driving then
    local x, y = bot:position()
    local way_x, way_y = toward(x, y, best:position())
    bot:steer(way_x, way_y)
  else
    bot:go_to(best)
    if best:get("objective.press") == "bark" and bot:distance(best) < 1000 then bot:bark() end
  end
  return true
end

-- One bot herds, since two would stand on the same spot. The rest look for coins.
local function is_spare(bot)
  for _, other in ipairs(bot:actors({ has = "herder" })) do
    if other:id() < bot:herder():id() then return true end
  end
end

-- go_to does not know of vehicles, so a bot that is getting nowhere steps aside for a moment.
local function dodge(bot)
  if bot:distance(spot_x, spot_y) > 100 then
    spot_since, spot_x, spot_y = bot:time(), bot:position()
  elseif bot:time() > spot_since + 2 then
    local angle = math.random() * 2 * math.pi
    bot:steer(math.cos(angle), math.sin(angle))
    spot_since, dodges_until = bot:time(), bot:time() + 1
  end
  return bot:time() < dodges_until
end

local function work(bot)
  local coin = bot:nearest({ kind = "coin" })
  if not is_spare(bot) then
    if not dodge(bot) and not run_errand(bot) then herd(bot) end
  elseif coin and bot:time() > rests_until then
    local _, is_blocked = bot:go_to(coin)
    if is_blocked then rests_until = bot:time() + 20 end
  else
    bot:go_to(1500, 3200)
  end
end

-- Opens the shop now and then, and buys the first thing that it can afford.
local function shop(bot)
  local menu, coins = bot:widget("shop"), bot:widget("coins").counter
  if coins_before and coins < coins_before and bot:end_span("buy") then
    bot:check("stays out of debt", coins >= 0)
  end
  coins_before = coins
  if menu and bot:end_span("open the shop") then
    bot:check("the shop has four goods and a way out", #menu.menu == 5)
    for _, option in ipairs(menu.menu) do
      if not option.disabled then
        if option.name ~= "Close" then bot:start_span("buy") end
        return bot:choose("shop", option.name)
      end
    end
  elseif bot:time() > next_visit then
    next_visit = bot:time() + 20
    bot:start_span("open the shop")
    bot:press("shop")
  end
end

return {
  tick = function(bot)
    local standing = bot:standing()
    if standing.phase == "playing" and bot:widget("stars") and bot:widget("coins") then
      if standing.round ~= round then
        round, is_over = standing.round, false
        bot:check("the level says what to do", bot:widget("hint"))
        bot:start_span(standing.scene)
      end
      shop(bot)
      work(bot)
    elseif standing.phase == "over" and round and not is_over then
      is_over = true
      bot:end_span(standing.scene)
      bot:check("the level is won", standing.outcome == "won")
    end
  end,
}
