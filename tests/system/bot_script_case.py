"""A small game and its bot, which the tests play with and without a network."""

# The stall is in a yard whose only gap is at the back.
SHOP = """
name: Shop
world: {size: [4000, 3000]}
controls: {buttons: [{name: buy}]}
kinds:
  herder: {script: herder.lua}
  stall: {tags: [trade, open], properties: {price: 3}}
  secret: {hidden: true}
game: {script: game.lua, teams: [red, blue]}
actors:
  - {at: [1500, 1500], player_start: {}}
  - {name: stall, kind: stall, at: [2200, 1500]}
  - {kind: secret, at: [1600, 1500]}
  - {at: [1900, 1500], obstacle: {shape: rectangle, half_width: 30, half_height: 430}}
  - {at: [2200, 1100], obstacle: {shape: rectangle, half_width: 330, half_height: 30}}
  - {at: [2200, 1900], obstacle: {shape: rectangle, half_width: 330, half_height: 30}}
"""

HERDER = """return {calls = {echo = function(self, ...)
  local words = {...}
  for i, word in ipairs(words) do words[i] = tostring(word) end
  self:set("echo", table.concat(words, " "))
end}}"""

GAME = """return {
  join = function(self, herder)
    herder:show("coins", {counter = 10, label = "Coins"})
    world.show("prices", {table = {{"hay", 3}}, columns = {"What", "Price"}})
    world.show("health", {bar = 2, max = 4})
  end,
  on = {
    press = function(self, herder)
      if herder:distance(world.find("stall")) < 200 then
        herder:show("wares", {menu = {"hay", {name = "gold", disabled = true}}})
      end
    end,
    choose = function(self, herder)
      herder:show("coins", {counter = 7})
      world.find("stall"):act("set", {tags = {"trade", "shut"}})
    end,
    bark = function(self, herder) herder:set("barked", true) end,
    chat = function(self, herder, text) herder:show("heard", text) end,
  },
}"""

SHOPPER = """
local steps = {
  function(bot)
    local stall = bot:nearest {name = "stall"}
    bot:check("labels", stall == bot:nearest {tag = "trade"} and stall:name() == "stall"
                        and not stall:has_tag("trad") and not bot:nearest {tag = "none"})
    bot:check("actor", stall:kind() == "stall" and stall:get("price") == 3
                       and stall:position() == 2200 and stall:velocity() == 0
                       and not stall:has("obstacle") and bot:herder():has("herder"))
    bot:check("filters", #bot:actors {has = "obstacle"} == 3 and #bot:actors {kind = "secret"} == 0
                         and #bot:actors {kind = "stall", within = 100} == 0)
    bot:check("own state", visits == nil and bot.stall == nil)
    visits, bot.stall = 1, stall
    bot:start_span("walk")
    return true
  end,
  function(bot) return bot:go_to(bot.stall) end,
  function(bot)
    bot:end_span("walk")
    local widgets, standing = bot:widgets(), bot:standing()
    bot:check("widgets", widgets.coins.counter == 10 and widgets.coins.label == "Coins"
                         and widgets.prices.table[1][2] == "3" and widgets.health.max == 4
                         and widgets.prices.columns[1] == "What" and not widgets.wares)
    bot:check("standing", standing.scene == "Shop" and standing.phase == "playing"
                          and standing.scores[standing.team] == 0 and bot:world_size() == 4000)
    bot:start_span("buy hay")
    bot:start_span("never")
    return bot:check("press", not bot:press("sell") and bot:press("buy"))
  end,
  function(bot)
    return bot:widget("wares") and bot:check("choose", bot:widget("wares").menu[2].disabled
      and not bot:choose("wares", "gold") and bot:choose("wares", "hay"))
  end,
  function(bot) return bot:widget("coins").counter == 7 and bot:end_span("buy hay") end,
  function(bot) return bot.stall:has_tag("shut") and not bot.stall:has_tag("open") end,
  function(bot) return bot:bark() and bot:chat("hello " .. bot:number())
                       and bot:call("echo", "é", true, 2.5) end,
  function(bot)
    local me, heard = bot:herder(), bot:widget("heard")
    return me:get("barked") and me:get("echo") == "é true 2.5"
           and heard and heard.text == "hello " .. bot:number()
  end,
  function(bot) print("done") return true end,
}
local step = 1
return {
  tick = function(bot) if steps[step] and steps[step](bot) then step = step + 1 end end,
  finish = function(bot) bot:check("all done", step > #steps) end,
}"""

CHECKS = ["labels", "actor", "filters", "own state", "widgets", "standing", "press", "choose",
          "all done"]


def write_shop(test):
    for name, text in {"herder.lua": HERDER, "game.lua": GAME, "bot.lua": SHOPPER}.items():
        test.write(name, text)
    return test.write("shop.yaml", SHOP)


def assert_all_shopped(test, report, bots):
    test.assertEqual(report["script_errors"], [])
    test.assertEqual(report["checks"],
                     [{"name": name, "passed": bots, "failed": 0} for name in CHECKS])
    test.assertEqual((report["checks_passed"], report["checks_failed"]), (len(CHECKS) * bots, 0))
    test.assertEqual({it["name"]: (it["count"], it["unfinished"]) for it in report["spans"]},
                     {"walk": (bots, 0), "buy hay": (bots, 0), "never": (0, bots)})
