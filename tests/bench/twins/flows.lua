-- Texts, calls, and the bare cost of a tick.
-- Usage: lua5.4 | luajit [-joff]   flows.lua WORKLOAD. Prints the same line as WORKLOAD.scenario.json logs.
local DT = 1 / 64
local workloads = {}

function workloads.text()
  local endings = { hurt = " and flees", fine = " and fights" }
  local function update(u)
    local hp = (u.hp * 75 + 74) % 65537
    local mood = hp < 20000 and "hurt" or "fine"
    local label = u.name .. " has " .. hp .. " hp, is " .. mood .. endings[mood]
    if label > u.label then u.rises = u.rises + 1 end
    u.hp, u.label, u.letters = hp, label, u.letters + #label
  end

  local units = {}
  for i = 0, 999 do units[i + 1] = { name = "unit " .. i, hp = i * 6, label = "", rises = 0, letters = 0 } end
  for _ = 1, 6400 do
    for i = 1, #units do update(units[i]) end
  end

  local rises, letters, last = 0, 0, ""
  for _, u in ipairs(units) do rises, letters, last = rises + u.rises, letters + u.letters, u.label end
  return string.format("rises %d, letters %d, %s", rises, letters, last)
end

function workloads.calls()
  local function roll(seed) return (seed * 75 + 74) % 65537 end
  local function absorb(power, armor)
    if power > armor then return power - armor end
    return 1
  end
  local function strike(luck, armor)
    local power = luck % 50
    if luck > 60000 then power = power * 2 end
    return absorb(power, armor)
  end

  local noise, total = 1, 0
  for _ = 1, 2000 do
    for armor = 0, 9999 do
      noise = roll(noise)
      total = total + strike(noise, armor % 16)
    end
  end
  return string.format("damage %d", total)
end

function workloads.recursion()
  local function fibonacci(n)
    if n < 2 then return n end
    return fibonacci(n - 1) + fibonacci(n - 2)
  end
  return string.format("fibonacci %d", fibonacci(36))
end

function workloads.single()
  local function update(w, dt)
    local angle = w.angle + w.speed * dt
    if angle >= 360 then angle, w.laps = angle - 360, w.laps + 1 end
    w.angle = angle
  end

  local wheel = { angle = 0.0, speed = 100.0, laps = 0 }
  for _ = 1, 50000000 do update(wheel, DT) end
  return string.format("laps %d, angle %d", wheel.laps, math.floor(wheel.angle))
end

print(workloads[...]())
