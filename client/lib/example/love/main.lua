-- A drover client for LÖVE, through LuaJIT's FFI: `love . [ADDRESS]`. Arrows steer, Space barks.

local ffi = require("ffi")
local graphics = love.graphics

-- From drover.h. A struct may stop after the last field that is used, since its size goes with it.
ffi.cdef([[
typedef struct { const char *name; } DroverOptions;
typedef struct { const char *scene; float width, height; uint64_t tick; double drawn_tick;
                 uint64_t herder; size_t actor_count, wall_count, team_count;
                 int phase; uint32_t round, penned, goal; } DroverWorld;
typedef struct { float x, y, vx, vy, heading; } DroverPose;
typedef struct { uint64_t id, parent; const char *kind, *look; uint32_t colour; float radius; } DroverActor;
typedef struct { const float *xy; size_t point_count; float thickness; bool aligned; } DroverOutline;
typedef struct { int type; bool boolean; double number; const char *text; } DroverValue;
void *drover_connect(const char *address, const DroverOptions *options, size_t size);
void drover_close(void *client);
int drover_update(void *client, double wait_s);
const char *drover_end_message(void *client);
bool drover_get_world(void *client, DroverWorld *world, size_t size);
size_t drover_get_poses(void *client, uint64_t *ids, DroverPose *poses, size_t capacity);
bool drover_get_actor(void *client, uint64_t id, DroverActor *actor, size_t size);
bool drover_get_outline(void *client, uint64_t id, DroverOutline *outline, size_t size);
bool drover_get_wall(void *client, size_t index, DroverOutline *outline, size_t size);
bool drover_get_property(void *client, uint64_t id, const char *name, DroverValue *value);
void drover_steer(void *client, float x, float y);
bool drover_call(void *client, uint64_t id, const char *name, DroverValue *arguments, size_t count, bool reliable);
]])
local drover = ffi.load("drover")

local MOST_ACTORS, PIXELS_PER_CM = 10000, 0.2
local COLOURS = {sheep = {1, 1, 0.95}, dog = {0.15, 0.12, 0.1}, wolf = {0.4, 0.4, 0.45}}
local WOOD = {0.45, 0.3, 0.15}
local ids, poses = ffi.new("uint64_t[?]", MOST_ACTORS), ffi.new("DroverPose[?]", MOST_ACTORS)
local world, actor = ffi.new("DroverWorld"), ffi.new("DroverActor")
local outline, value = ffi.new("DroverOutline"), ffi.new("DroverValue")
local client, eye_x, eye_y = nil, 0, 0

function love.load(arguments)
  local options = ffi.new("DroverOptions", {"LÖVE"})
  client = drover.drover_connect(arguments[1], options, ffi.sizeof(options))
end

function love.quit() drover.drover_close(client) end

local function held(key) return love.keyboard.isDown(key) and 1 or 0 end

function love.update()
  drover.drover_steer(client, held("right") - held("left"), held("down") - held("up"))
  drover.drover_update(client, 0)
end

function love.keypressed(key)
  if key == "space" then drover.drover_call(client, world.herder, "bark", nil, 0, true) end
end

local function draw_outline()
  local points = {}
  for i = 1, 2 * tonumber(outline.point_count) do points[i] = outline.xy[i - 1] end
  graphics.setColor(WOOD)
  graphics.setLineWidth(math.max(outline.thickness, 20))
  if outline.thickness > 0 then graphics.line(points) else graphics.polygon("line", points) end
end

local function draw_actor(id, pose)
  drover.drover_get_actor(client, id, actor, ffi.sizeof(actor))
  graphics.push()
  graphics.translate(pose.x, pose.y)
  if drover.drover_get_outline(client, id, outline, ffi.sizeof(outline)) then
    graphics.rotate(outline.aligned and math.rad(pose.heading) or 0)
    draw_outline()
  else
    if drover.drover_get_property(client, id, "herder.name", value) and value.text ~= nil then
      graphics.setColor(1, 1, 0.6)
      graphics.printf(ffi.string(value.text), -500, -170, 200, "center", 0, 1 / PIXELS_PER_CM)
    end
    graphics.rotate(math.rad(pose.heading))
    graphics.setColor(COLOURS[ffi.string(actor.look)] or WOOD)
    graphics.ellipse("fill", 0, 0, actor.radius, 0.7 * actor.radius)
    graphics.setColor(COLOURS.dog)
    graphics.circle("fill", actor.radius, 0, 0.4 * actor.radius)
  end
  graphics.pop()
end

function love.draw()
  local ending = drover.drover_end_message(client)
  if ending ~= nil or not drover.drover_get_world(client, world, ffi.sizeof(world)) then
    return graphics.print(ending ~= nil and ffi.string(ending) or "Connecting", 10, 10)
  end
  local count = math.min(tonumber(drover.drover_get_poses(client, ids, poses, MOST_ACTORS)), MOST_ACTORS)
  for i = 0, count - 1 do
    if ids[i] == world.herder then eye_x, eye_y = poses[i].x, poses[i].y end
  end
  graphics.translate(graphics.getWidth() / 2, graphics.getHeight() / 2)
  graphics.scale(PIXELS_PER_CM)
  graphics.translate(-eye_x, -eye_y)
  graphics.setColor(0.4, 0.6, 0.3)
  graphics.rectangle("fill", 0, 0, world.width, world.height)
  for i = 0, tonumber(world.wall_count) - 1 do
    if drover.drover_get_wall(client, i, outline, ffi.sizeof(outline)) then draw_outline() end
  end
  for i = 0, count - 1 do draw_actor(ids[i], poses[i]) end
  graphics.origin()
  graphics.setColor(1, 1, 1)
  graphics.print(("%s: %d of %d penned"):format(ffi.string(world.scene), world.penned, world.goal), 10, 10)
end
