-- Runs errands: picks a sheep in view, walks to where it was, presses a button and waits for its
-- pay. In every tick it steers along its path and checks its place.

local width, height, goal_x, goal_y, coins

local function choose_errand(bot)
  local sheep = bot:actors({ kind = "sheep" })
  if #sheep > 0 then
    goal_x, goal_y = sheep[math.random(#sheep)]:position()
    bot:start_span("errand")
  end
end

local function walk(bot)
  local arrived, blocked = bot:go_to(goal_x, goal_y)
  local purse = (arrived or blocked) and bot:widget("coins")
  if purse then
    bot:end_span("errand")
    local nearest = bot:nearest({ has = "flock" })
    bot:check("sees no further than it should", not nearest or bot:distance(nearest) < 5000)
    goal_x, coins = nil, purse.counter
    bot:start_span("pay")
    bot:press("shear")
  end
end

local function await_pay(bot)
  local now = bot:widget("coins").counter
  if now ~= coins then
    bot:end_span("pay")
    bot:check("is paid one coin", now == coins + 1)
    coins = nil
  end
end

return {
  start = function(bot) width, height = bot:world_size() end,

  tick = function(bot)
    local x, y = bot:position()
    bot:check("stays in the world", x >= 0 and x <= width and y >= 0 and y <= height)
    if coins then
      await_pay(bot)
    elseif goal_x then
      walk(bot)
    else
      choose_errand(bot)
    end
  end,
}
