-- A move order, and the one to copy: save it as orders/NAME.lua beside a scene, and NAME is a type
-- of order there. On six looped points this one visits 1 2 3 4 3 4 5 6 5 6 1 2 1.

-- The first point from `start`, going in `direction`, that the bypass table does not skip.
local function look(self, route, start, direction)
  local count = #route.points
  for distance = 0, count - 1 do
    local index = start + distance * direction
    if self.looped then index = (index - 1) % count + 1 end
    if index < 1 or index > count then break end

    local verdict = route:judge(index)
    if verdict == "go" then return index end
    if verdict == "wait" then break end
  end
  return "wait"
end

return {
  name = "Steps",
  description = "Goes some points forward, then some points back, and so on.",
  parameters = { steps_front = 3, steps_back = 1, looped = true },

  check = function(self)
    for _, name in ipairs({ "steps_front", "steps_back" }) do
      if self[name] < 0 or self[name] % 1 ~= 0 then
        return name, "must be a whole number, 0 or more"
      end
    end
    if self.steps_front == 0 and (self.steps_back == 0 or not self.looped) then
      return "steps_front", "can be 0 only on a loop with steps back"
    end
  end,

  initialize = function(self)
    self.taken = 0 -- steps since it last began to go forward
  end,

  next = function(self, route)
    if not route.current then return look(self, route, 1, 1) end

    if not self.looped and route.current == 1 and self.taken >= self.steps_front then
      self.taken = 0 -- there is no further back to go
    end
    local direction = self.taken < self.steps_front and 1 or -1
    if not self.looped and route.current + direction > #route.points then return "finished" end

    local answer = look(self, route, route.current + direction, direction)
    if answer ~= "wait" then
      self.taken = (self.taken + 1) % (self.steps_front + self.steps_back)
    end
    return answer
  end,
}
