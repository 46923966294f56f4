-- The engine's side of the game: positions and flights. What a firefly does next is in firefly.etho.json.
local etho = require("open_etho")

local Meadow = { WIDTH = 800, HEIGHT = 600, NET_RADIUS = 28 }
Meadow.__index = Meadow

local NET_SPEED = 260

local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

-- Returns whether it has arrived.
local function moveToward(thing, goal, step)
  local share = math.min(1, step / distance(thing, goal))
  thing.x, thing.y = thing.x + (goal.x - thing.x) * share, thing.y + (goal.y - thing.y) * share
  return share == 1
end

function Meadow:randomSpot()
  return { x = self.random:random(60, self.WIDTH - 60), y = self.random:random(80, self.HEIGHT - 30) }
end

function Meadow:declareNodes()
  local nodes = etho.nodes()
  nodes:declare({
    kind = "pure", name = "meadow:Net distance", help = "How far the net is from this firefly.",
    outputs = { { "value", "float" } },
    run = function(call) return distance(call.object, self.net) end,
  })
  nodes:declare({
    name = "meadow:Pick spot", help = "A random place in the meadow.",
    outputs = { { "spot", "vec2" } },
    run = function() return self:randomSpot() end,
  })
  nodes:declare({
    kind = "latent", name = "meadow:Fly to", help = "Flies there, and goes on when it has arrived.",
    inputs = { { "spot", "vec2" }, { "speed", "float", 70 } },
    run = function(call, spot, speed) call.object.flight = { to = spot, speed = speed, token = call.token } end,
    onCancel = function(call) call.object.flight = nil end,
  })
  nodes:declare({ kind = "event", name = "meadow:On netted", help = "The net is over this firefly." })
  return nodes
end

function Meadow.new(seed, count)
  local self = setmetatable({ net = { x = 400, y = 300 }, fireflies = {} }, Meadow)
  self.random = love.math.newRandomGenerator(seed)
  local nodes = self:declareNodes()
  local library = nodes:load("firefly.etho.json", love.filesystem.read)
  self.netted, self.caught = library:event("meadow:On netted"), library:variable(nil, "caught")
  self.world = library:world({ onLog = print })
  for i = 1, count do
    self.fireflies[i] = self:randomSpot()
    self.fireflies[i].instance = self.world:spawn(library:behavior("firefly"), self.fireflies[i])
  end
  library:close()
  nodes:close()
  return self
end

function Meadow:update(dt, aim)
  if dt <= 0 then return end
  moveToward(self.net, aim, NET_SPEED * dt)
  for i = #self.fireflies, 1, -1 do
    local firefly = self.fireflies[i]
    local flight = firefly.flight
    if flight and moveToward(firefly, flight.to, flight.speed * dt) then
      firefly.flight = nil
      self.world:complete(flight.token)
    end
    if distance(firefly, self.net) < self.NET_RADIUS then self.world:send(self.netted, firefly.instance) end
    if not self.world:exists(firefly.instance) then table.remove(self.fireflies, i) end
  end
  self.world:tick(dt)
end

function Meadow:score() return self.world:get(nil, self.caught) end

return Meadow
