-- Maps, records and tweened values: tables changed in place, and no garbage in a tick.
-- Usage: lua5.4 | luajit [-joff]   data.lua WORKLOAD. Prints the same line as WORKLOAD.scenario.json logs.
local floor = math.floor
local DT = 1 / 64
local workloads = {}

function workloads.maps()
  local names, cells, stock = {}, {}, {}
  for i = 0, 199 do names[i + 1] = "item " .. i end

  local noise, crowding, worth = 1, 0, 0
  for _ = 1, 2000 do
    for _ = 1, 2000 do
      noise = (noise * 75 + 74) % 65537
      local cell = noise % 61 * 1000 + noise % 47
      local visits = (cells[cell] or 0) + 1
      if visits > 3 then cells[cell] = nil else cells[cell] = visits end
      local name = names[noise % 200 + 1]
      local count = (stock[name] or 0) + visits
      if count > 40 then stock[name] = nil else stock[name] = count end
    end
    for cell, visits in pairs(cells) do crowding = crowding + cell % 7 * visits end
    for _, count in pairs(stock) do worth = worth + count end
  end
  return string.format("crowding %d, worth %d", crowding, worth)
end

function workloads.structs()
  local balls = {}
  for i = 0, 999 do
    balls[i + 1] = { x = 0.0, y = 1.0 + i % 20, vx = i % 7 + 0.5, vy = 0.0, heat = 0.0, bounces = 0 }
  end
  for _ = 1, 10000 do
    for i = 1, #balls do
      local ball = balls[i]
      local vy = ball.vy - 10 * DT
      local y = ball.y + vy * DT
      ball.x, ball.y, ball.vy, ball.heat = ball.x + ball.vx * DT, y, vy, ball.heat * 0.99
      if y < 0 and vy < 0 then ball.vy, ball.heat, ball.bounces = -vy, ball.heat + 50, ball.bounces + 1 end
    end
  end

  local bounces, reach = 0, 0
  for _, ball in ipairs(balls) do
    bounces, reach = bounces + ball.bounces, reach + floor(ball.x + ball.y + ball.heat)
  end
  return string.format("bounces %d, reach %d", bounces, reach)
end

function workloads.tweens()
  local function out_cubic(t)
    local rest = 1 - t
    return 1 - rest * rest * rest
  end
  local function in_out_quad(t)
    if t < 0.5 then return 2 * t * t end
    local rest = 1 - t
    return 1 - 2 * rest * rest
  end

  -- A platform holds its one tween itself, which is faster than a coroutine or a tween object for each.
  local function begin(p, from_x, from_y, to_x, to_y, seconds, ease, done)
    p.x, p.y, p.from_x, p.from_y, p.to_x, p.to_y = from_x, from_y, from_x, from_y, to_x, to_y
    p.elapsed, p.seconds, p.ease, p.done = 0.0, seconds, ease, done
  end
  local leave
  local function arrive(p)
    p.trips = p.trips + 1
    leave(p)
  end
  local function come_back(p) begin(p, p.goal_x, p.goal_y, 0.0, 0.0, p.period * 2, in_out_quad, arrive) end
  function leave(p) begin(p, 0.0, 0.0, p.goal_x, p.goal_y, p.period, out_cubic, come_back) end

  local platforms = {}
  for i = 0, 9999 do
    platforms[i + 1] = { goal_x = i % 100 + 0.0, goal_y = i % 37 + 0.0, period = (16 + i % 53) / 64, trips = 0 }
    leave(platforms[i + 1])
  end
  for _ = 1, 900 do
    for i = 1, #platforms do
      local p = platforms[i]
      local elapsed, seconds = p.elapsed + DT, p.seconds
      if elapsed < seconds then
        local t, x, y = p.ease(elapsed / seconds), p.from_x, p.from_y
        p.elapsed, p.x, p.y = elapsed, x + (p.to_x - x) * t, y + (p.to_y - y) * t
      else
        p.done(p)
      end
    end
  end

  local trips, reach = 0, 0
  for _, p in ipairs(platforms) do trips, reach = trips + p.trips, reach + floor(p.x + p.y) end
  return string.format("trips %d, reach %d", trips, reach)
end

print(workloads[...]())
