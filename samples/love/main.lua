-- Fireflies: chase them with the mouse, and net them while they rest. With --headless, the game plays itself.
local Meadow = require("meadow")

local FIREFLIES = 12
local meadow

local function playHeadless()
  meadow = Meadow.new(1, FIREFLIES)
  while meadow.fireflies[1] do
    assert(meadow.world:clock() < 300, "the net has not caught them all")
    meadow:update(1 / 60, meadow.fireflies[1])
  end
  assert(meadow:score() == FIREFLIES, "the graph has miscounted")
  print(("Caught %d fireflies in %.1f s."):format(meadow:score(), meadow.world:clock()))
end

function love.load()
  if not love.graphics then
    playHeadless()
    return love.event.quit()
  end
  meadow = Meadow.new(os.time(), FIREFLIES)
  love.graphics.setBackgroundColor(0.04, 0.08, 0.12)
end

function love.update(dt)
  if love.graphics then meadow:update(dt, { x = love.mouse.getX(), y = love.mouse.getY() }) end
end

function love.keypressed(key)
  if key == "escape" then love.event.quit() end
  if key == "r" then
    meadow.world:close()
    love.load()
  end
end

function love.draw()
  local graphics = love.graphics
  for _, firefly in ipairs(meadow.fireflies) do
    graphics.setColor(firefly.flight and { 0.9, 1, 0.4 } or { 1, 0.5, 0.2 })
    graphics.circle("fill", firefly.x, firefly.y, 5)
    graphics.setColor(1, 1, 1, 0.5)
    local label = meadow.world:describeStates(firefly.instance)
    graphics.printf(label, math.floor(firefly.x) - 60, math.floor(firefly.y) - 24, 120, "center")
  end
  graphics.setColor(1, 1, 1)
  graphics.circle("line", meadow.net.x, meadow.net.y, Meadow.NET_RADIUS)
  local advice = meadow.fireflies[1] and "Scare one with the mouse, and net it while it is tired." or "R plays again."
  graphics.print(("Caught %d of %d. %s"):format(meadow:score(), FIREFLIES, advice), 12, 12)
end
