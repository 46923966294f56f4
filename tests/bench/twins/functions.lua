-- Calls of functions: small ones, a large one, and one that calls itself.
-- Usage: lua5.4 | luajit [-joff]   functions.lua WORKLOAD. Prints the same line as WORKLOAD.scenario.json logs.
local min, max = math.min, math.max
local workloads = {}

function workloads.functions()
  local function roll(seed) return (seed * 75 + 74) % 65537 end
  local function damage(luck, armor)
    local power = luck % 50
    if luck > 60000 then power = power * 2 end
    if power > armor then return power - armor end
    return 1
  end
  local function hurt(hero, amount)
    local hp = hero.hp - amount
    if hp <= 0 then
      hero.hp = 100
      return true
    end
    hero.hp = hp
    return false
  end
  local function reward(hero, luck, dealt)
    local kind, level, coins = luck % 8, hero.level, 0
    if kind == 0 then
      coins = dealt * 2 + level
    elseif kind == 1 then
      hero.potions = min(hero.potions + 1, 5)
    elseif kind == 2 then
      if hero.potions > 0 and hero.hp < 50 then hero.potions, hero.hp = hero.potions - 1, min(hero.hp + 30, 100) end
    elseif kind == 3 then
      for die = 0, 2 do coins = coins + (luck + die * 7) % 6 + 1 end
    elseif kind == 4 then
      hero.streak = 0
    elseif kind == 5 then
      hero.hp = max(hero.hp - (level % 5 + 1), 1)
      if hero.hp < 10 and hero.potions == 0 then hero.potions = 1 end
    elseif kind == 6 then
      if luck % 100 < level then coins, hero.xp = level * 3 + dealt % 10, hero.xp + 5 else coins = 2 end
    else
      coins = 1
    end
    local streak = hero.streak + 1
    if streak > 10 then coins = coins * 2 end
    local xp = hero.xp + dealt + streak
    if xp >= level * 100 then xp, hero.level, hero.hp = xp - level * 100, level % 60 + 1, min(hero.hp + 10, 100) end
    hero.streak, hero.xp = streak, xp
    return coins
  end

  local hero = { hp = 100, level = 1, xp = 0, potions = 0, streak = 0 }
  local noise, deaths, gold = 1, 0, 0
  for _ = 1, 500 do
    for armor = 0, 9999 do
      noise = roll(noise)
      local dealt = damage(noise, armor % 16)
      if hurt(hero, dealt) then deaths = deaths + 1 else gold = gold + reward(hero, noise, dealt) end
    end
  end
  return string.format("deaths %d, gold %d, level %d, xp %d", deaths, gold, hero.level, hero.xp)
end

function workloads.function_recursion()
  local function fibonacci(n)
    if n < 2 then return n end
    return fibonacci(n - 1) + fibonacci(n - 2)
  end
  return string.format("fibonacci %d", fibonacci(36))
end

print(workloads[...]())
