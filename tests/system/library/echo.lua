-- A herder's script that sends a client's call back out, to the audience that it names.
local function echo(to, reliable)
  return function(self, ...)
    self:send("echo", { ... }, { to = to, reliable = reliable })
  end
end

return {
  calls = {
    finish = function() world.act("end_round", {}) end,
    to_all = echo("all", true),
    to_owner = echo("owner", true),
    hastily_to_all = echo("all", false),
    hastily_to_owner = echo("owner", false),
  },
}
