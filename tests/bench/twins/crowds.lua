-- Crowds that share a global, send events, sleep, and come and go: locals, reused tables, no garbage in a tick.
-- Usage: lua5.4 | luajit [-joff]   crowds.lua WORKLOAD. Prints the same line as WORKLOAD.scenario.json logs.
local floor = math.floor
local DT = 1 / 64
local workloads = {}

function workloads.market()
  local price = 100
  local function update(t)
    if price < t.limit then
      t.stock, t.cash = t.stock + 1, t.cash - price
      price = price + 3
    else
      t.stock, t.cash = t.stock - 1, t.cash + price
      price = price - 2
    end
  end

  local traders = {}
  for i = 0, 9999 do traders[i + 1] = { limit = 50 + i * 37 % 101, stock = 0, cash = 0 } end
  for _ = 1, 3200 do
    for i = 1, #traders do update(traders[i]) end
  end

  local stock, cash = 0, 0
  for _, t in ipairs(traders) do stock, cash = stock + t.stock, cash + t.cash end
  return string.format("price %d, stock %d, cash %d", price, stock, cash)
end

function workloads.events()
  -- Events wait for the end of the tick, so that no fighter's turn sees a blow of the same tick.
  local queue, used = {}, 0
  local function send(handler, to, a, b)
    local n = used
    queue[n + 1], queue[n + 2], queue[n + 3], queue[n + 4] = handler, to, a, b
    used = n + 4
  end

  local fighters = {}
  local function scored(f, points) f.score = f.score + points end
  local function hit(f, damage, attacker)
    local hp = f.hp - damage
    if hp <= 0 then
      send(scored, attacker, 1 - hp, false)
      hp = hp + 50
    end
    f.hp = hp
  end
  local function heal(f, amount) f.hp = f.hp + amount end
  local function broadcast(handler, a)
    for i = 1, #fighters do handler(fighters[i], a) end
  end
  local function update(f) send(hit, f.target, f.hp % 17 + 5, f) end

  for i = 0, 999 do fighters[i + 1] = { hp = 1 + i * 37 % 50, score = 0, target = fighters[i] or false } end
  fighters[1].target = fighters[#fighters]
  for tick = 1, 10000 do
    for i = 1, #fighters do update(fighters[i]) end
    send(broadcast, heal, tick % 3, false)
    local i = 0
    while i < used do
      queue[i + 1](queue[i + 2], queue[i + 3], queue[i + 4])
      i = i + 4
    end
    used = 0
  end

  local hp, score = 0, 0
  for _, f in ipairs(fighters) do hp, score = hp + f.hp, score + f.score end
  return string.format("hp %d, score %d", hp, score)
end

function workloads.timers()
  -- A repeating timer keeps its slot in a ring as long as its period, so nothing is ever rescheduled.
  local function timer(period, fire)
    local slots = {}
    for i = 1, period do slots[i] = {} end
    local function start(tick, u) table.insert(slots[tick % period + 1], u) end
    local function advance(tick)
      local due = slots[tick % period + 1]
      for i = 1, #due do fire(due[i]) end
    end
    return start, advance
  end

  local start_burn, burn = timer(24, function(u)
    u.hp = u.hp - u.damage
    if u.hp <= 0 then u.hp, u.deaths = 100, u.deaths + 1 end
  end)
  local start_heal, heal = timer(16, function(u)
    if u.hp < 100 then u.hp = u.hp + 1 end
  end)

  local units = {}
  for tick = 1, 32000 do
    burn(tick)
    heal(tick)
    if tick <= 40 then
      for i = 0, 249 do
        local u = { hp = 100, damage = 1 + (i + tick) % 13, deaths = 0 }
        units[#units + 1] = u
        start_burn(tick, u)
        start_heal(tick, u)
      end
    end
  end

  local hp, deaths = 0, 0
  for _, u in ipairs(units) do hp, deaths = hp + u.hp, deaths + u.deaths end
  return string.format("hp %d, deaths %d", hp, deaths)
end

function workloads.delays()
  -- A wheel of callbacks, which is faster than a coroutine for each lamp.
  local SLOTS, now = 64, 0
  local wheel = {}
  for i = 1, SLOTS do wheel[i] = { count = 0 } end
  local function wait(lamp, ticks, resume)
    local slot = wheel[(now + ticks) % SLOTS + 1]
    local n = slot.count + 1
    slot[n], slot.count, lamp.resume = lamp, n, resume
  end

  local rest
  local function flash(lamp)
    lamp.flashes = lamp.flashes + 1
    wait(lamp, 4, rest)
  end
  function rest(lamp)
    local noise = (lamp.noise * 75 + 74) % 65537
    lamp.noise = noise
    wait(lamp, noise % 32 + 1, flash)
  end

  local lamps = {}
  for i = 0, 9999 do
    lamps[i + 1] = { noise = i * 6, flashes = 0, resume = false }
    rest(lamps[i + 1])
  end
  for tick = 1, 16000 do
    now = tick
    local slot = wheel[tick % SLOTS + 1]
    for i = 1, slot.count do
      local lamp = slot[i]
      lamp.resume(lamp)
    end
    slot.count = 0
  end

  local flashes, noise = 0, 0
  for _, lamp in ipairs(lamps) do flashes, noise = flashes + lamp.flashes, noise + lamp.noise end
  return string.format("flashes %d, noise %d", flashes, noise)
end

function workloads.churn()
  -- The sparks beyond `count` are dead, and are the pool that new ones come from.
  local sparks, count, gone, reach = {}, 0, 0, 0
  local function spawn(vx, vy, life)
    count = count + 1
    local s = sparks[count]
    if s then
      s.x, s.y, s.vx, s.vy, s.life = 0.0, 0.0, vx, vy, life
    else
      sparks[count] = { x = 0.0, y = 0.0, vx = vx, vy = vy, life = life }
    end
  end
  local function update(s)
    local life = s.life - 1
    s.x, s.y, s.life = s.x + s.vx * DT, s.y + s.vy * DT, life
    return life > 0
  end
  local function destroy(s) gone, reach = gone + 1, reach + floor(s.x + s.y) end

  for tick = 1, 3200 do
    for i = count, 1, -1 do
      local s = sparks[i]
      if not update(s) then
        destroy(s)
        sparks[i], sparks[count] = sparks[count], s
        count = count - 1
      end
    end
    for i = 0, 999 do spawn(i + 0.0, tick % 100 + 0.0, 1 + (i * 7 + tick) % 11) end
  end
  return string.format("gone %d, reach %d", gone, reach)
end

print(workloads[...]())
