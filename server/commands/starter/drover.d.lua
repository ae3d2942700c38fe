---@meta
-- What drover gives to scripts, for the Lua language server. No game loads this file.
-- Lengths are centimetres, times seconds and angles degrees.

---@alias drover.Value number|boolean|string
---@alias drover.Text string|number

---Give it one of text, counter, bar, table and menu.
---@class drover.Widget
---@field text? drover.Text # It wraps, and "\n" breaks a line.
---@field counter? number
---@field bar? number # From 0 to `max`, or to 1.
---@field max? number # Of a bar.
---@field table? drover.Text[][] # Its rows.
---@field columns? drover.Text[] # The headings of a table.
---@field menu? (drover.Text|drover.Option)[] # `on.choose` hears the choice.
---@field label? drover.Text # Its title.
---@field at? "left"|"right"|"top"|"bottom"|"centre"
---@field colour? drover.Colour

---@class drover.Option
---@field name drover.Text # What `on.choose` is told.
---@field label? drover.Text
---@field disabled? boolean

---It can be kept, compared and used as a key. Once it has gone, its methods do nothing.
---@class drover.Actor
local Actor = {}

---An actor, with the plain data that its script keeps on it.
---@class drover.Self: drover.Actor
---@field [string] any

---Gives it components and other keys, in `construct` or while it is deferred.
---@param keys drover.keys.actor
function Actor:add(keys) end

---Calls its script's function of that name once, later.
---@param seconds number
---@param name string
---@param ... any
function Actor:after(seconds, name, ...) end

---Whether it is still in the world.
---@return boolean
function Actor:alive() end

---Rides on the parent. With no offset it stays where it is.
---@param parent drover.Actor
---@param x? number
---@param y? number
---@param heading? number
function Actor:attach(parent, x, y, heading) end

---Calls a function of its script now, and returns the result.
---@param name string
---@param ... any
---@return any
function Actor:call(name, ...) end

---Stops the timers of that name.
---@param name string
function Actor:cancel(name) end

---It goes at the end of the tick.
function Actor:destroy() end

---From its centre to the other's.
---@param other drover.Actor
---@return number
function Actor:distance(other) end

---Calls its script's function of that name over and over.
---@param seconds number
---@param name string
---@param ... any
function Actor:every(seconds, name, ...) end

---Finishes a spawn that `world.defer` began.
function Actor:finish() end

---A property, or what a component shows, such as "herder.name".
---@param name string
---@return any
function Actor:get(name) end

---Whether it has that component.
---@param component drover.Component
---@return boolean
function Actor:has(component) end

---Whether it has that tag.
---@param tag string
---@return boolean
function Actor:has_tag(tag) end

---The way that it faces, from +x toward +y.
---@return number
function Actor:heading() end

---A number that no other actor has.
---@return integer
function Actor:id() end

---Of a herder: a text that is the same whenever its player comes back.
---@return string?
function Actor:identity() end

---The kind that it was made from.
---@return string?
function Actor:kind() end

---The name that `world.find` knows it by.
---@return string?
function Actor:name() end

---Other actors, nearest first.
---@param radius number
---@param tag? string
---@return drover.Actor[]
function Actor:near(radius, tag) end

---Those that are in what it watches.
---@return drover.Actor[]
function Actor:overlapping() end

---The herder of the player who owns it.
---@return drover.Actor?
function Actor:owner() end

---What it rides on.
---@return drover.Actor?
function Actor:parent() end

---Where it is.
---@return number x
---@return number y
function Actor:position() end

---A call to the clients that see it, or to its owner's.
---@param name string
---@param arguments? drover.Value[]
---@param options? {to?: "all"|"owner", reliable?: boolean}
function Actor:send(name, arguments, options) end

---Sets a property, which clients see. One keeps its type.
---@param name string
---@param value drover.Value
function Actor:set(name, value) end

---Puts a text over it. `nil` takes it away.
---@param text drover.Text?
function Actor:set_label(text) end

---It goes so long from now, or never for 0.
---@param seconds number
function Actor:set_lifespan(seconds) end

---Gives it to that herder's player, or to nobody.
---@param herder drover.Actor?
function Actor:set_owner(herder) end

---Of a herder: puts a widget on its player's screen. `nil` takes it away.
---@param id string
---@param widget drover.Widget|drover.Text|nil
function Actor:show(id, widget) end

---Of a herder: what its player is steering, as shares of full speed.
---@return number x
---@return number y
function Actor:steer() end

---The team of the player who owns it.
---@return string?
function Actor:team() end

---In centimetres a second.
---@return number x
---@return number y
function Actor:velocity() end

---Sends its changed properties now, even if it is throttled or dormant.
function Actor:wake() end

---Asks for overlap events within a radius, or for its flock's neighbours. With neither, it stops.
---@param radius? number|"neighbours"
---@param tag? string
function Actor:watch(radius, tag) end

---@class drover.World
world = {}

---The seconds that are left of the round, or of its result.
---@return number?
function world.clock() end

---A new actor that waits for its `finish()`.
---@param keys drover.keys.actor
---@return drover.Self
function world.defer(keys) end

---The actor of that name.
---@param name string
---@return drover.Self?
function world.find(name) end

---How many penned members end the round, how many are penned, and how many there have been.
---@return integer goal
---@return integer penned
---@return integer flock
function world.goal() end

---The players' own actors.
---@return drover.Actor[]
function world.herders() end

---Whether no wall, fence or solid obstacle lies between. Each end is an actor, or an x and a y.
---@param from drover.Actor
---@param to drover.Actor
---@return boolean
---@overload fun(from: drover.Actor, x: number, y: number): boolean
---@overload fun(x: number, y: number, to: drover.Actor): boolean
---@overload fun(x: number, y: number, to_x: number, to_y: number): boolean
function world.line_of_sight(from, to) end

---Actors, nearest first.
---@param x number
---@param y number
---@param radius number
---@param tag? string
---@return drover.Actor[]
function world.near(x, y, radius, tag) end

---How far a walker would have to go. Each end is an actor, or an x and a y.
---@param from drover.Actor
---@param to drover.Actor
---@param radius? number
---@return number?
---@overload fun(from: drover.Actor, x: number, y: number, radius?: number): number?
---@overload fun(x: number, y: number, to: drover.Actor, radius?: number): number?
---@overload fun(x: number, y: number, to_x: number, to_y: number, radius?: number): number?
function world.path_length(from, to, radius) end

---The actor that runs `game.script`.
---@return drover.Self?
function world.referee() end

---The round's number, from 1, and how far it has got.
---@return integer number
---@return "none"|"waiting"|"playing"|"over" phase
function world.round() end

---A team's score, or everyone's if there are no teams.
---@param team? string
---@return integer
function world.score(team) end

---Sets the time that is left. `nil` takes the clock away.
---@param seconds number?
function world.set_clock(seconds) end

---The present scene's `name`.
---@return string
function world.scene() end

---Sets how many penned members end this round. With `nil` or 0, penning does not end it.
---@param count integer?
function world.set_goal(count) end

---Puts a widget on everyone's screen. `nil` takes it away.
---@param id string
---@param widget drover.Widget|drover.Text|nil
function world.show(id, widget) end

---Of the world.
---@return number width
---@return number height
function world.size() end

---A new actor.
---@param keys drover.keys.actor
---@return drover.Self
function world.spawn(keys) end

---The actors that have that tag.
---@param tag string
---@return drover.Actor[]
function world.tagged(tag) end

---The seconds since tick 0.
---@return number
function world.time() end

---Plain data that outlasts rounds, scenes, edits and restarts, and that a server's rooms share.
---@class drover.Storage
storage = {}

---Adds to the key's number, or to 0, and returns the sum.
---@param key string
---@param number number
---@return number
function storage.add(key, number) end

---A copy of the value, or `nil`.
---@param key string
---@return any
function storage.get(key) end

---Stores a value. `nil` removes the key.
---@param key string
---@param value drover.Value|table|nil
function storage.set(key, value) end

---The highest numbers under keys that begin with the prefix; 10 unless a count is given.
---@param prefix string
---@param count? integer
---@return {key: string, value: number}[]
function storage.top(prefix, count) end

---What players do. Every script hears these.
---@class drover.On
---@field bark? fun(self: drover.Self, herder: drover.Actor) # A herder barks.
---@field chat? fun(self: drover.Self, herder: drover.Actor, text: string) # A player says a line.
---@field choose? fun(self: drover.Self, herder: drover.Actor, menu: string, option: string) # A player chooses from a menu.
---@field press? fun(self: drover.Self, herder: drover.Actor, button: string) # A player presses one of the scene's buttons.

---What a script's file returns. Any other function in it is for timers and calls.
---@class drover.Script
---@field on? drover.On
---@field calls? table<string, fun(self: drover.Self, ...: any)> # What its owner's client may call.
---@field begin_play? fun(self: drover.Self) # It comes into play.
---@field end_play? fun(self: drover.Self, reason: "destroyed"|"lifespan"|"unloaded"|"shutdown") # It leaves play.
---@field tick? fun(self: drover.Self, seconds: number) # Every tick. A timer is cheaper.
---@field overlap_begin? fun(self: drover.Self, other: drover.Actor) # A body enters its trigger's area, or what it watches.
---@field overlap_end? fun(self: drover.Self, other: drover.Actor) # A body leaves its trigger's area, or what it watches.
---@field fire? fun(self: drover.Self, other: drover.Actor?) # Its trigger has fired.
---@field go? fun(self: drover.Self, point: drover.Actor?) # Its route sets off.
---@field wait? fun(self: drover.Self, point: drover.Actor?) # Its route waits for a point.
---@field blocked? fun(self: drover.Self, point: drover.Actor?) # Its route finds no way.
---@field finish? fun(self: drover.Self, point: drover.Actor?) # Its route has ended.
---@field arrive? fun(self: drover.Self, other: drover.Actor?) # Both the walker and the point hear this.
---@field penned? fun(self: drover.Self, other: drover.Actor) # Both the member and the pen hear this.
---@field crash? fun(self: drover.Self, other: drover.Actor) # Both vehicles hear this.
---@field join? fun(self: drover.Self, herder: drover.Actor) # A herder comes into play.
---@field leave? fun(self: drover.Self, herder: drover.Actor) # A herder is about to leave play.
---@field use? fun(self: drover.Self, herder: drover.Actor) # A player presses "use".
---@field round_start? fun(self: drover.Self) # A round begins.
---@field round_end? fun(self: drover.Self, reason: "goal"|"time"|"action") # A round ends.
---@field post_load? fun(self: drover.Self) # The first step of a placed actor.
---@field component_created? fun(self: drover.Self, component: drover.Component) # The first step of a spawned actor.
---@field pre_register? fun(self: drover.Self) # It cannot be found yet.
---@field register? fun(self: drover.Self, component: drover.Component) # Once for each component.
---@field post_register? fun(self: drover.Self) # It can now be found.
---@field post_created? fun(self: drover.Self) # A deferred spawn waits here.
---@field construct? fun(self: drover.Self) # The place for `self:add`, in a spawned actor.
---@field on_construction? fun(self: drover.Self) # A spawned actor's children are made next.
---@field pre_initialize? fun(self: drover.Self) # Its components are activated next.
---@field activate? fun(self: drover.Self, component: drover.Component) # A component starts.
---@field initialize? fun(self: drover.Self, component: drover.Component) # Once for each component.
---@field post_initialize? fun(self: drover.Self) # Actors loaded together all get this far before any begins play.

---What a move order's file, orders/NAME.lua, returns.
---@class drover.Order
---@field name? string
---@field description? string
---@field parameters? table<string, drover.Value> # Those that a scene can set, with their defaults.
---@field check? fun(self: table): string?, string? # Gives a parameter, and what is wrong with it.
---@field initialize? fun(self: table, route: drover.Route) # The order is set, or starts afresh.
---@field next fun(self: table, route: drover.Route): integer|"wait"|"finished" # Picks a point.

---@class drover.Route
---@field actor drover.Actor # Whose route it is.
---@field current integer? # The index of the last point chosen.
---@field points drover.Point[]
---@field judge fun(self: drover.Route, index: integer): "go"|"wait"|"skip" # By the order's `bypass`.

---@class drover.Point
---@field name string
---@field x number
---@field y number
---@field priority integer
---@field state "free"|"targeted"|"occupied"|"mixed"|"absent"
