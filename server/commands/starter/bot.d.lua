---@meta
-- What drover gives to a bot's script, for the Lua language server. No game loads this file.
-- Lengths are centimetres, times seconds and angles degrees.

---What a bot's script returns. Each bot runs the whole file for itself.
---@class drover.BotScript
---@field start? fun(bot: drover.Bot) # Once, when the bot first has a herder.
---@field tick fun(bot: drover.Bot) # Every tick in which it has one.
---@field finish? fun(bot: drover.Bot) # Once, as the run ends.

---An actor must meet all that is given.
---@class drover.BotFilter
---@field kind? string
---@field name? string # Over the network this needs --audit.
---@field tag? string # Over the network this needs --audit.
---@field has? drover.Component
---@field within? number # Of the bot.

---@class drover.BotStanding
---@field scene? string # Its `name`.
---@field round integer # From 1.
---@field phase "none"|"waiting"|"playing"|"over"
---@field clock? number # The seconds that are left of the round, or of its result.
---@field goal integer # How many penned members end the round; 0 if none do.
---@field penned integer
---@field flock integer # Members in this round, loose, penned or lost.
---@field team? string # The bot's own.
---@field score integer # Of the bot's team, or everyone's if there are no teams.
---@field scores table<string, integer> # By team.
---@field outcome? "won"|"lost"|"team_won"|"player_won" # If `end_round` has said.
---@field text? string # If `end_round` has said.

---It has one of text, counter, bar, table and menu.
---@class drover.BotWidget
---@field label? string
---@field text? string
---@field counter? number
---@field bar? number
---@field max? number # Of a bar.
---@field table? string[][] # Its rows.
---@field columns? string[] # The headings of a table.
---@field menu? {name: string, label: string, disabled: boolean}[]

---One pretend player. Keep what you like on it.
---@class drover.Bot
---@field [string] any
local Bot = {}

---The actors in its view, its own herder among them, in no particular order.
---@param filter? drover.BotFilter
---@return drover.SeenActor[]
function Bot:actors(filter) end

---Barks, if the scene allows that.
---@return boolean sent
function Bot:bark() end

---Makes a reliable call on its own herder.
---@param name string
---@param ... drover.Value
---@return boolean sent
function Bot:call(name, ...) end

---Says a line.
---@param text string
---@return boolean sent
function Bot:chat(text) end

---Counts a check as passed or failed.
---@param name string
---@param holds any
---@return boolean holds
function Bot:check(name, holds) end

---Answers a menu, if it is on the screen and offers that option.
---@param menu string
---@param option string
---@return boolean sent
function Bot:choose(menu, option) end

---In a straight line. It is `math.huge` for an actor that is out of view.
---@param x number
---@param y number
---@return number
---@overload fun(self: drover.Bot, actor: drover.SeenActor): number
function Bot:distance(x, y) end

---Ends a span, and counts its time. It does nothing if the span is not open.
---@param name string
---@return number? seconds
function Bot:end_span(name) end

---Walks there round walls and obstacles, until the next `go_to` or `steer`.
---@param x number
---@param y number
---@return boolean arrived # It is within 50 cm.
---@return boolean blocked # It has not arrived, and can get no nearer.
---@overload fun(self: drover.Bot, actor: drover.SeenActor): boolean, boolean
function Bot:go_to(x, y) end

---Its own actor. Only in `finish` may it have none.
---@return drover.SeenActor
function Bot:herder() end

---The nearest in a straight line, other than its own herder.
---@param filter? drover.BotFilter
---@return drover.SeenActor?
function Bot:nearest(filter) end

---Which bot of the run it is, from 1.
---@return integer
function Bot:number() end

---Where its herder is.
---@return number x
---@return number y
function Bot:position() end

---Presses a button, if the scene has one of that name.
---@param button string
---@return boolean sent
function Bot:press(button) end

---The round, its clock and the scores.
---@return drover.BotStanding
function Bot:standing() end

---Starts to time a step. A span that is open goes on.
---@param name string
function Bot:start_span(name) end

---Steers by shares of full speed, until the next `steer` or `go_to`.
---@param x number
---@param y number
function Bot:steer(x, y) end

---The seconds since its `start`.
---@return number
function Bot:time() end

---What its screen has of that id.
---@param id string
---@return drover.BotWidget?
function Bot:widget(id) end

---All that is on its screen, by id.
---@return table<string, drover.BotWidget>
function Bot:widgets() end

---Of the world.
---@return number width
---@return number height
function Bot:world_size() end

---It can be kept, compared and used as a key. Out of view, its methods give `nil` or `false`.
---@class drover.SeenActor
local SeenActor = {}

---A property, or what a component shows, such as "herder.name".
---@param name string
---@return any
function SeenActor:get(name) end

---Whether it has that component.
---@param component drover.Component
---@return boolean
function SeenActor:has(component) end

---Whether it has that tag. Over the network this needs --audit.
---@param tag string
---@return boolean
function SeenActor:has_tag(tag) end

---The way that it faces, from +x toward +y.
---@return number?
function SeenActor:heading() end

---A number that no other actor has.
---@return integer
function SeenActor:id() end

---The kind that it was made from.
---@return string?
function SeenActor:kind() end

---Its name in the scene. Over the network this needs --audit.
---@return string?
function SeenActor:name() end

---Where it is.
---@return number? x
---@return number? y
function SeenActor:position() end

---Whether it is in the bot's view.
---@return boolean
function SeenActor:seen() end

---In centimetres a second.
---@return number? x
---@return number? y
function SeenActor:velocity() end
