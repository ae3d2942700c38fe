-- A pretend player, for play tests and load tests: it walks up to a sheep, and whistles.

local REST = 3
local next_whistle = 0 -- each bot has variables of its own
local sheep

---@type drover.BotScript
return {
  tick = function(bot)
    if not sheep or not sheep:seen() then
      sheep = bot:nearest({ kind = "sheep" })
    end
    if not sheep then
      local width, height = bot:world_size()
      bot:go_to(width / 2, height / 2)
    elseif bot:distance(sheep) > 1000 then
      bot:go_to(sheep)
    elseif bot:time() >= next_whistle then
      bot.ready_at = bot:herder():get("next_whistle")
      bot:check("can whistle", bot:press("whistle"))
      bot:start_span("whistle")
      next_whistle = bot:time() + REST
      sheep = nil
    end
    -- The referee answers a whistle by setting this property.
    if bot:herder():get("next_whistle") ~= bot.ready_at then
      bot:end_span("whistle")
    end
  end,

  finish = function(bot)
    bot:check("found a sheep", next_whistle > 0)
  end,
}
