-- The guards of ../peers.lua, who now and then reach beyond themselves.
-- Usage: lua5.4 | luajit [-joff]   guards.lua WORKLOAD. Prints the same line as WORKLOAD.scenario.json logs.
local sqrt, floor = math.sqrt, math.floor
local DT = 1 / 64
local workloads = {}

local px, py, pz, now = 0, 0, 0, 0
local patrol, chase, search = {}, {}, {}

local function move(g, tx, ty, tz)
  local dx, dy, dz = tx - g.x, ty - g.y, tz - g.z
  local distance, step = sqrt(dx * dx + dy * dy + dz * dz), g.speed * DT
  if distance <= step then
    g.x, g.y, g.z = tx, ty, tz
    return true
  end
  local k = step / distance
  g.x, g.y, g.z = g.x + dx * k, g.y + dy * k, g.z + dz * k
  return false
end

local function set(g, state)
  g.state, g.since = state, now
  state.enter(g)
end

-- What every workload's guards do. Each workload replaces one or two of these.
function patrol.enter(g) g.speed = 2 end
function patrol.update(g)
  if move(g, g.ax, g.ay, g.az) then
    g.ax, g.ay, g.az, g.bx, g.by, g.bz = g.bx, g.by, g.bz, g.ax, g.ay, g.az
  end
end
function chase.enter(g) g.speed, g.alerts = 5, g.alerts + 1 end
function chase.update(g)
  g.lx, g.ly, g.lz = px, py, pz
  move(g, px, py, pz)
end
function search.enter(g) g.speed = 3 end
function search.update(g) move(g, g.lx, g.ly, g.lz) end

local function spawn()
  local guards = {}
  for i = 0, 9999 do
    local x, z = (i * 37) % 101 + 0.0, (i * 53) % 103 + 0.0
    guards[i + 1] = { x = x, y = 0.0, z = z, ax = x + 4, ay = 0.0, az = z + 3, bx = x, by = 0.0, bz = z,
      lx = 0.0, ly = 0.0, lz = 0.0, speed = 2, since = 0, alerts = 0, state = patrol }
  end
  return guards
end

local function simulate(guards, after_tick)
  for tick = 1, 3200 do
    now = tick
    px, pz = (tick * 0.5) % 100, (tick * 0.25) % 100
    for i = 1, #guards do
      local g = guards[i]
      local state = g.state
      local dx, dy, dz = px - g.x, py - g.y, pz - g.z
      if dx * dx + dy * dy + dz * dz <= 144 then
        if state ~= chase then set(g, chase) end
      elseif state == chase then set(g, search)
      elseif state == search and now - g.since >= 64 then set(g, patrol) end
      g.state.update(g)
    end
    if after_tick then after_tick() end
  end

  local alerts, sum = 0, 0
  for _, g in ipairs(guards) do alerts, sum = alerts + g.alerts, sum + (g.x + g.z) end
  return string.format("alerts %d, sum %d", alerts, floor(sum))
end

function workloads.guards_alarm()
  local alarms, x, y, z = 0, 0.0, 0.0, 0.0
  function chase.enter(g)
    g.speed, g.alerts = 5, g.alerts + 1
    alarms, x, y, z = alarms + 1, g.x, g.y, g.z
  end
  function search.enter(g) g.speed, g.lx, g.ly, g.lz = 3, x, y, z end
  local line = simulate(spawn())
  return string.format("%s, alarms %d", line, alarms)
end

function workloads.guards_send()
  local guards = spawn()
  local partners = {} -- Apart from the guards, whose tables a seventeenth field would double.
  for i = 2, #guards do partners[guards[i]] = guards[i - 1] end

  local queue, used = {}, 0
  function chase.enter(g)
    g.speed, g.alerts = 5, g.alerts + 1
    local partner = partners[g]
    if partner then
      queue[used + 1], queue[used + 2], queue[used + 3], queue[used + 4] = partner, px, py, pz
      used = used + 4
    end
  end
  return simulate(guards, function()
    for i = 1, used, 4 do
      local g = queue[i]
      g.lx, g.ly, g.lz = queue[i + 1], queue[i + 2], queue[i + 3]
      if g.state == patrol then set(g, search) end
    end
    used = 0
  end)
end

-- A guard takes a turn every tick anyway, so looking at the clock is cheaper than a coroutine or a scheduler.
function workloads.guards_wait()
  function search.update(g)
    if now - g.since == 32 then g.speed = 1 end
    move(g, g.lx, g.ly, g.lz)
  end
  return simulate(spawn())
end

print(workloads[...]())
