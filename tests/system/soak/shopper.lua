-- Walks between the stall and a corner of the market, and buys something each second.

local next_purchase = 0

return {
  tick = function(bot)
    local stall = bot:nearest({ kind = "stall" })
    if stall and bot:time() % 6 < 4 then
      bot:go_to(stall)
    else
      bot:go_to(300, 300)
    end
    if bot:time() >= next_purchase and bot:press("buy") then
      next_purchase = bot:time() + 1
      local scene = bot:standing().scene
      bot:check("knows the scene", scene == "Market" or scene == "Fair")
      if math.random(5) == 1 then
        bot:chat("Good day at the " .. scene)
      end
    end
  end,
}
