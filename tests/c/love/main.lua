-- Tests the Lua module under LÖVE: values, errors in callbacks, and callbacks from hot loops.
local bindings = love.filesystem.getSource() .. "/../../../bindings/"
local etho = dofile(bindings .. "lua/etho.lua")(os.getenv("ETHO_LIBRARY"), io.open(bindings .. "c/etho.h"):read("*a"))

local function raises(words, body, ...)
  local succeeded, problem = pcall(body, ...)
  assert(not succeeded and problem:find(words, 1, true), problem or "no error")
end

local GRAPH = [[{ "etho": 1, "name": "probe",
  "variables": { "words": { "type": "list<text>" }, "spot": { "type": "vec3" }, "item": { "type": "test:item" } },
  "events": { "go": { "item": "test:item" } },
  "machines": { "mode": { "start": "a", "states": ["a", "b"] } },
  "nodes": {
    "update": { "type": "On update", "then": "work" },
    "work": { "type": "test:Work", "then": "keep" },
    "keep": { "type": "Set variable", "in": { "variable": "words", "value": { "from": "work.words" } } },
    "go": { "type": "On event", "in": { "event": "go" }, "then": "take" },
    "take": { "type": "Set variable", "in": { "variable": "item", "value": { "from": "go.item" } } },
    "entered": { "type": "On state entered", "in": { "machine": "mode" }, "out": { "b": "wait" } },
    "wait": { "type": "test:Wait", "then": "say" },
    "say": { "type": "Log", "in": { "message": { "from": "wait.result" } } } } }]]

local work, token, cancelled
local nodes = etho.nodes()
nodes:declareType("test:item")
nodes:declare({
  name = "test:Work", inputs = { { "word", "text", "hi" } }, outputs = { { "words", "list<text>" } },
  run = function(...) return work(...) end,
})
nodes:declare({
  kind = "latent", name = "test:Wait", outputs = { { "result", "float" } },
  run = function(call) token = call.token end,
  onCancel = function(call) cancelled = call.token end,
})
raises("needs a prefix", nodes.declare, nodes, { kind = "event", name = "Bare" })
raises("no such pack", nodes.load, nodes, "probe.json", function() error("no such pack") end)
local library = nodes:load("probe.json", function() return GRAPH end)
local words, spot = library:variable("probe", "words"), library:variable("probe", "spot")

local function begin(options)
  local world = library:world(options)
  return world, world:spawn(library:behavior("probe"), { calls = 0 })
end

-- Long enough for the JIT to try both this loop and the node, and for the collector to run.
local world, probe = begin()
work = function(call, word)
  call.object.calls = call.object.calls + 1
  call.world:set(call.self, spot, { x = 1, y = 2, z = call.object.calls })
  return { word, word .. call.object.calls }
end
for _ = 1, 5000 do world:tick(0.5) end
assert(world:get(probe, words)[2] == "hi5000" and world:get(probe, spot).z == 5000)
assert(world:object(probe).calls == 5000 and world:clock() == 2500)
world:send(library:event("go"), probe, { item = etho.typed("test:item", 42) })
assert(world:get(probe, library:variable("probe", "item")) == 42)
world:destroy(probe)
raises("has ended", world.get, world, probe, words)
world:close()
raises("stale", world.tick, world, 1)

local line
world, probe = begin({ onLog = function(text) line = text end })
world:setState(probe, library:state("probe", "mode", "b"))
world:complete(token, 2.5)
assert(line == "2.5" and not cancelled and world:describeStates(probe) == "mode: b")
world:setState(probe, library:state("probe", "mode", "b"), true)
world:setState(probe, library:state("probe", "mode", "a"))
assert(cancelled == token)

for expected, broken in pairs({
  ["out of wood"] = function() error("out of wood") end,
  ["expected a string, not 1"] = function() return { 1 } end,
  ["host-error"] = function() error(setmetatable({}, { __tostring = error })) end,
  ["yield"] = coroutine.yield,
  ["dt must be"] = function(call) library:world():tick(-1) end,
}) do
  work, world = broken, begin()
  raises(expected, coroutine.wrap(world.tick), world, 1)
  raises("in node 'work'", world.start, world)
end

local suspended
world, probe = begin({ onError = "isolate", onSuspend = function(instance) suspended = instance error("listener") end })
raises("listener", world.tick, world, 1)
assert(suspended == probe and world:isSuspended(probe))
work = function() return { "mended" } end
world:resume(probe)
world:tick(1)
assert(world:get(probe, words)[1] == "mended")

local read = function() return io.open(love.filesystem.getSource() .. "/../keeper.etho.json"):read("*a") end
nodes:declare({
  kind = "pure", name = "test:Flip", inputs = { { "turn", "quat" } }, outputs = { { "value", "quat" } },
  run = function(_, turn) return { x = turn.w, y = turn.z, z = turn.y, w = turn.x } end,
})
nodes:declare({
  kind = "pure", name = "test:Tint", inputs = { { "names", "map<text, color>" } }, outputs = { { "value", "color" } },
  run = function(_, names) return names[#names][2] end,
})
library = nodes:load("keeper.etho.json", read)
world = library:world({ onLog = function(text) line = text end })
local keeper = world:spawn(library:behavior("keeper"), nil, { turn = { x = 1, y = 2, z = 3, w = 4 } })
local stock = library:variable("keeper", "stock")
world:set(keeper, library:variable("keeper", "names"), { { "sky", { r = 0, g = 0.5, b = 1, a = 1 } } })
world:send(library:event("store"), keeper, { item = { count = 2, name = "axe", owner = keeper } })
assert(line == "(4, 3, 2, 1) (0, 0.5, 1, 1) 4", line)
local entry = world:get(keeper, stock)[1]
assert(entry[1] == "axe" and entry[2].count == 2 and entry[2].owner == keeper)
assert(world:get(keeper, library:variable("keeper", "turn")).w == 4)
raises("'name' is missing", world.set, world, keeper, stock, { { "axe", { count = 1 } } })
raises("pairs", world.set, world, keeper, stock, { axe = entry[2] })

library = nodes:load(love.filesystem.getSource() .. "/../pilot.etho.json")
local function fly(seed)
  world = library:world({ seed = seed, onLog = function(text) line = text end })
  local pilot = world:spawn(library:behavior("pilot"))
  world:keyDown("R")
  return line, pilot
end
local roll, pilot = fly(5)
world:setAxis("turn", 0.5)
world:actionDown("fire")
assert(line == "fire 0.5", line)
world:actionUp("fire")
assert(line == "cease", line)
world:setClockScale("game", 0.5)
world:setTimeScale(pilot, 0.5)
world:tick(1)
world:setClockPaused("game", true)
world:tick(1)
assert(line == "0.25" and world:clock("game") == 0.5 and world:clock() == 2, line)
raises("no clock 'menu'", world.clock, world, "menu")
assert(fly(5) == roll and fly() ~= roll)

local stamps = {}
nodes:declare({ name = "game:Stamp", run = function(call) stamps[#stamps + 1] = tostring(call.resimulating) end })
nodes:declare({ name = "game:Meddle", run = function(call) call.world:save() end })
nodes:declare({ name = "game:Rest", run = function(call) line = call.object and call.object.name end })
nodes:declare({
  kind = "latent", name = "game:Play", inputs = { { "clip", "text" } }, outputs = { { "frames", "int" } },
  run = function(call) token = call.token end,
})
library = nodes:load(love.filesystem.getSource() .. "/../dancer.etho.json")
local edited = nodes:load(love.filesystem.getSource() .. "/../dancer_edited.etho.json")
world = library:world()
local ann = world:spawn(library:behavior("dancer"), { name = "ann" })
world:keyDown("B")
local save, hash, snapshot = world:save("cbor"), world:hash(), etho.snapshot()
local call = world:pendingCalls()[1]
assert(call.token == token and call.instance == ann and call.node == "game:Play" and world:isPending(token))

world:takeSnapshot(snapshot)
world:tick(1)
world:destroy(ann)
local weak = setmetatable({ { name = "bob" } }, { __mode = "v" })
world:spawn(library:behavior("dancer"), weak[1])
world:rollBack(snapshot)
collectgarbage()
assert(world:hash() == hash and world:object(ann).name == "ann" and not weak[1])
assert(world:isResimulating() and snapshot:size() > 0)
world:tick(1)
world:tick(1)
world:setResimulating(true)
world:tick(1)
assert(table.concat(stamps, " ") == "false true false true")
snapshot:close()
raises("stale", world.rollBack, world, snapshot)

local cat = world:spawn(library:behavior("dancer"), { name = "cat" })
assert(#world:instances() == 2 and world:instances()[2] == cat)
world:startRecording()
raises("middle of another call", world.keyDown, world, "M")
assert(world:recordedScenario("run.scenario.json"):find("game:Meddle", 1, true))
world:stopRecording()
raises("cut short", world.load, world, save:sub(1, -2))
local gone = world:load(save).handovers[1]
assert(world:hash() == hash and gone.before == cat and gone.after == nil and gone.object.name == "cat")

local report = world:reload(edited)
assert(line == "ann" and report.hasLosses and report.text:find("lost: dancer.title", 1, true))
assert(world:get(report.handovers[1].after, edited:variable("dancer", "steps")) == 0)
raises("cannot keep", world.load, world, save)
raises("cannot keep", world.load, world, save, function() end)
raises("undecided", world.load, world, save, function() error("undecided") end)
assert(world:load(save, function(losses) return losses.entries[1].isLoss end).entries[1].count == 1)

-- Snapshots share one table of objects until an object comes or goes.
world = library:world()
ann = world:spawn(library:behavior("dancer"), { name = "ann" })
local first, second = etho.snapshot(), etho.snapshot()
world:takeSnapshot(first)
world:destroy(world:spawn(library:behavior("dancer")))
world:takeSnapshot(second)
assert(first.objects == second.objects)
world.releaseAll = error
world:rollBack(first)
world.releaseAll = nil
world:attach(ann, { name = "anna" })
world:takeSnapshot(second)
for _ = 1, 2 do
  world:rollBack(first)
  assert(world:object(ann).name == "ann")
  world:rollBack(second)
  assert(world:object(ann).name == "anna")
  world:destroy(ann)
end

-- The objects of the gone are let go however a load ends. Here the save's state is gone, and its stand-in may fail.
world = library:world()
ann = world:spawn(library:behavior("dancer"))
save = world:save()
local resting = nodes:load("resting.json", function()
  return [[{ "etho": 1, "name": "dancer", "machines": { "body": { "start": "down", "states": ["down"] } }, "nodes": {
    "entered": { "type": "On state entered", "in": { "machine": "body" }, "out": { "down": "work" } },
    "work": { "type": "test:Work" } } }]]
end)
local function loadOverBob(problem, inFlow, onRestore)
  work, world = function() return {} end, resting:world({ onRestore = onRestore })
  world:spawn(resting:behavior("dancer"))
  weak[1] = { name = "bob" }
  world:spawn(resting:behavior("dancer"), weak[1])
  work = inFlow or work
  raises(problem, world.load, world, save, function() return true end)
  collectgarbage()
  assert(not weak[1])
end
loadOverBob("tripped", function() error("tripped") end)
loadOverBob("unready", nil, function() error("unready") end)
loadOverBob("bob was seen", function(call) error(call.object.heard .. " was seen") end, function(restored)
  world:attach(ann, { heard = restored.handovers[1].object.name })
end)

love.event.quit()
