-- Etho for LuaJIT and LÖVE: a thin layer over the C API, whose declarations it reads from etho.h.
--
--   local etho = require("etho")(pathOfLibrary, textOfHeader)
--   local nodes = etho.nodes()
--   nodes:declare({ kind = "pure", name = "game:Twice", inputs = { { "n", "int", 1 } },
--                   outputs = { { "value", "int" } }, run = function(call, n) return 2 * n end })
--   local library = nodes:load("level.scene.json", love.filesystem.read)
--   local world = library:world({ onLog = print })
--   world:tick(dt)
--
-- The methods below follow the C functions, and raise an error where those return one.
-- A vector is { x =, y =, z = }, a quat has a w too, and a color is { r =, g =, b =, a = }. A list is an array, and a
-- struct a table of all its fields. A map is an array of { key, value } pairs, which keeps its order.
-- An instance, a token or a host's id is a uint64_t, which compares by value but is no use as a table's key. A Lua
-- number holds an int exactly up to 2^53.
-- A completion's outputs take their types from the Lua values; write etho.typed("list<int>", { 1, 2 }) for a list, a
-- map or a host's type.
local ffi = require("ffi")

-- LuaJIT aborts if C calls back into Lua from a compiled trace, so no trace may pass through this file.
jit.off(true, true)

local C
local etho = {}

local function class()
  local methods = {}
  methods.__index = methods
  return methods
end
local Nodes, Library, World, Snapshot, Typed = class(), class(), class(), class(), class()

-- An error in a callback that has no way to fail waits here until the C call has returned.
local postponed

local function check(status)
  local problem = postponed
  postponed = nil
  if status ~= C.ETHO_OK then problem = ffi.string(C.etho_last_error().report):gsub("\n$", "") end
  if problem then error(problem, 3) end
end

-- Calls a function that gives a `type` through its last parameter.
local function ask(type, cFunction, ...)
  local result, arguments, count = ffi.new(type .. "[1]"), { ... }, select("#", ...) + 1
  arguments[count] = result
  check(cFunction(unpack(arguments, 1, count)))
  return result[0], result
end

local function askHandle(...) return (ask("uint64_t", ...)) end
local function askBool(...) return (ask("bool", ...)) end
local function askText(...) return ffi.string((ask("const char*", ...))) end

local function arrayOf(items, count, convert)
  local array = {}
  for i = 1, tonumber(count) do array[i] = convert(items[i - 1]) end
  return array
end

local function askArray(type, cFunction, handle, convert)
  local items = ffi.new("const " .. type .. "*[1]")
  local count = ask("size_t", cFunction, handle, items)
  return arrayOf(items[0], count, convert)
end

local function findType(name) return (ask("etho_type", C.etho_find_type, name)) end

-- Values

-- The letters of each vector type, by its number. All of them lie where a quat's do.
local components
local QUAT = { "x", "y", "z", "w" }

-- Of a map, a struct or a host's type, which has no fields.
local shapes = {}
local function shapeOf(type)
  if not shapes[type] then
    local info, anchor = ask("etho_type_info", C.etho_describe_type, type)
    local shape = { isMap = info.is_map }
    for i = 1, tonumber(info.field_count) do
      shape[i] = { name = ffi.string(info.fields[i - 1].name), type = info.fields[i - 1].type }
    end
    shapes[type] = shape
  end
  return shapes[type]
end

local function toLua(value)
  local type, as = value.type, value.as
  if type >= C.ETHO_LIST then return arrayOf(as.list.items, as.list.count, toLua) end
  if type == C.ETHO_BOOL then return as.boolean ~= 0 end
  if type == C.ETHO_INT then return tonumber(as.integer) end
  if type == C.ETHO_FLOAT then return as.number end
  if type == C.ETHO_TEXT then return ffi.string(as.text.data, as.text.size) end
  if not components[type] and #shapeOf(type) == 0 then return as.id end

  local parts = {}
  if components[type] then
    for i, letter in ipairs(components[type]) do parts[letter] = as.quat[QUAT[i]] end
  elseif shapeOf(type).isMap then
    for i = 1, tonumber(as.map.count) do
      parts[i] = { toLua(as.map.entries[2 * i - 2]), toLua(as.map.entries[2 * i - 1]) }
    end
  else
    for i, field in ipairs(shapeOf(type)) do parts[field.name] = toLua(as.list.items[i - 1]) end
  end
  return parts
end

local function isInt(value) return type(value) == "number" and value % 1 == 0 and math.abs(value) < 2 ^ 63 end

local function expect(value, luaType)
  if type(value) ~= luaType then error(("expected a %s, not %s"):format(luaType, tostring(value)), 0) end
  return value
end

local function newValues(count, anchors)
  local values = ffi.new("etho_value[?]", count)
  anchors[values] = true
  return values
end

-- Fills in a C value. `anchors` collects what it points to, which must be held for as long as the value is used.
local function toC(into, type, value, anchors)
  if getmetatable(value) == Typed then type, value = value.type, value.value end
  local as = into.as
  into.type = type
  if type >= C.ETHO_LIST then
    local items = newValues(#expect(value, "table"), anchors)
    for i = 1, #value do toC(items[i - 1], type - C.ETHO_LIST, value[i], anchors) end
    as.list.items, as.list.count = items, #value
  elseif type == C.ETHO_BOOL then
    as.boolean = expect(value, "boolean")
  elseif type == C.ETHO_INT then
    as.integer = isInt(value) and value or error("expected a whole number, not " .. tostring(value), 0)
  elseif type == C.ETHO_FLOAT then
    as.number = expect(value, "number")
  elseif type == C.ETHO_TEXT then
    anchors[expect(value, "string")] = true
    as.text.data, as.text.size = value, #value
  elseif components[type] then
    for i, letter in ipairs(components[type]) do as.quat[QUAT[i]] = expect(expect(value, "table")[letter], "number") end
  elseif shapeOf(type).isMap then
    local shape, entries = shapeOf(type), newValues(2 * #expect(value, "table"), anchors)
    if #value == 0 and next(value) ~= nil then error("expected an array of { key, value } pairs", 0) end
    for i = 1, #value do
      for side = 1, 2 do toC(entries[2 * i + side - 3], shape[side].type, expect(value[i], "table")[side], anchors) end
    end
    as.map.entries, as.map.count = entries, #value
  elseif #shapeOf(type) > 0 then
    local shape, fields = shapeOf(type), newValues(#shapeOf(type), anchors)
    for i, field in ipairs(shape) do
      if expect(value, "table")[field.name] == nil then error(("the field '%s' is missing"):format(field.name), 0) end
      toC(fields[i - 1], field.type, value[field.name], anchors)
    end
    as.list.items, as.list.count = fields, #shape
  else
    as.id = value
  end
end

local function inferToC(into, value, anchors)
  if getmetatable(value) == Typed then return toC(into, value.type, value.value, anchors) end
  local types = { boolean = C.ETHO_BOOL, string = C.ETHO_TEXT, cdata = C.ETHO_INSTANCE }
  types.number = isInt(value) and C.ETHO_INT or C.ETHO_FLOAT
  types.table = type(value) == "table" and
    (value.r and C.ETHO_COLOR or value.w and C.ETHO_QUAT or value.z and C.ETHO_VEC3 or value.x and C.ETHO_VEC2)
  toC(into, types[type(value)] or error("use etho.typed() for " .. tostring(value), 0), value, anchors)
end

local function toArguments(with, typeOf)
  local names, anchors = {}, {}
  for name in pairs(with or {}) do names[#names + 1] = name end
  local arguments = ffi.new("etho_argument[?]", #names)
  for i, name in ipairs(names) do
    arguments[i - 1].name = name
    toC(arguments[i - 1].value, typeOf(name), with[name], anchors)
  end
  return arguments, #names, anchors
end

function etho.typed(type, value) return setmetatable({ type = findType(type), value = value }, Typed) end

-- Callbacks. LuaJIT can make only so many, so there is one of each kind, and C's pointers are keys of `known`.

local known, lastKey = {}, 0

local function remember(thing)
  lastKey = lastKey + 1
  known[lastKey] = thing
  return ffi.cast("void*", lastKey)
end
local function keyOf(pointer) return tonumber(ffi.cast("uintptr_t", pointer)) end
local function recall(pointer) return known[keyOf(pointer)] end

-- What the last callback gave to C, which copies it before any more Lua runs.
local lent = {}

-- Nothing unwinds through C: gives the message of the error, if there is one.
local function protect(body, ...)
  local succeeded, problem = xpcall(body, tostring, ...)
  if succeeded then return nil end
  lent.problem = type(problem) == "string" and problem or "a Lua error"
  return lent.problem
end

local function failing(type, body)
  return ffi.cast(type, function(...) return protect(body, ...) end)
end

local function postponing(type, body)
  return ffi.cast(type, function(...)
    local problem = protect(body, ...)
    postponed = postponed or problem
  end)
end

local function callOf(call)
  return {
    world = recall(call.context), self = call.self, object = recall(call.object), token = call.token,
    resimulating = call.resimulating,
  }
end

local function runNode(call, cInputs, cOutputs)
  local node, inputs, anchors = recall(call.user), {}, {}
  for i = 1, #(node.inputs or {}) do inputs[i] = toLua(cInputs[i - 1]) end
  local outputs = { node.run(callOf(call), unpack(inputs)) }
  for i = 1, node.kind == "latent" and 0 or #(node.outputs or {}) do
    toC(cOutputs[i - 1], cOutputs[i - 1].type, outputs[i], anchors)
  end
  lent.anchors = anchors
end

local function readFile(user, path, contents)
  local text, why = recall(user)(ffi.string(path))
  lent.text = text or error(why or "there is no such file", 0)
  contents.data, contents.size = text, #text
end

local function tell(context, listener, ...)
  local hear = recall(context).options[listener]
  if hear then hear(...) end
end

local function reportOf(report)
  local function instance(handle) return handle ~= 0 and handle or nil end
  return {
    text = ffi.string(report.text),
    hasLosses = report.has_losses,
    entries = arrayOf(report.entries, report.entry_count, function(entry)
      return {
        isLoss = entry.is_loss, subject = ffi.string(entry.subject), message = ffi.string(entry.message),
        count = tonumber(entry.count),
      }
    end),
    handovers = arrayOf(report.handovers, report.handover_count, function(handover)
      return { before = instance(handover.before), after = instance(handover.after), object = recall(handover.object) }
    end),
  }
end

local function acceptLosses(user, report)
  local question, accepted = recall(user), false
  question.problem = protect(function() accepted = question.accept(reportOf(report)) and true or false end)
  return accepted
end

-- It comes even if a flow then stops the world. The report keeps the objects of the instances that are gone, and the
-- world lets go of them.
local function restored(context, report)
  local world = recall(context)
  world.report = reportOf(report)
  local problem = protect(tell, context, "onRestore", world.report)
  for i = 0, tonumber(report.handover_count) - 1 do
    if report.handovers[i].after == 0 then world:release(report.handovers[i].object) end
  end
  if problem then error(problem, 0) end
end

local callbacks
local function makeCallbacks()
  return {
    run = failing("etho_function", runNode),
    read = failing("const char* (*)(void*, const char*, etho_text*)", readFile),
    accept = ffi.cast("etho_accept", acceptLosses),
    cancel = postponing("void (*)(const etho_call*)", function(call) recall(call.user).onCancel(callOf(call)) end),
    log = postponing("void (*)(void*, const char*, size_t)", function(context, line, size)
      tell(context, "onLog", ffi.string(line, size))
    end),
    move = postponing("void (*)(void*, const etho_move*)", function(context, move)
      local function name(state) return askText(C.etho_state_name, recall(context).handle, state) end
      tell(context, "onMove", move.instance, name(move.from), name(move.to))
    end),
    suspend = postponing("void (*)(void*, const etho_error*)", function(context, problem)
      tell(context, "onSuspend", problem.instance, ffi.string(problem.report))
    end),
    restore = postponing("void (*)(void*, const etho_report*)", restored),
    start = postponing("void (*)(void*, etho_instance)", function(context, instance)
      tell(context, "onStart", instance)
    end),
    finish = postponing("void (*)(void*, etho_instance, void*)", function(context, instance, pointer)
      local object = recall(pointer)
      recall(context):release(pointer)
      tell(context, "onEnd", instance, object)
    end),
  }
end

-- Nodes

function etho.nodes() return setmetatable({ handle = askHandle(C.etho_create_nodes) }, Nodes) end
function Nodes:close() check(C.etho_destroy_nodes(self.handle)) end
function Nodes:declareType(name) check(C.etho_declare_type(self.handle, name, nil)) end
function Nodes:manifest() return askText(C.etho_manifest, self.handle) end

local function setPorts(into, ports, anchors)
  assert(#ports <= C.ETHO_MAX_PORTS, "a node has too many ports")
  for i, port in ipairs(ports) do
    into[i - 1].name, into[i - 1].type = port[1], port[2]
    if port[3] ~= nil then toC(into[i - 1].by_default, findType(port[2]), port[3], anchors) end
  end
end

-- `kind` is "exec" (the default), "pure", "event" or "latent". A port is { name, type, default }.
-- run(call, inputs...) returns the outputs, and it and onCancel(call) get { world, self, object, token, resimulating }.
function Nodes:declare(node)
  local declared, anchors = ffi.new("etho_node"), {}
  declared.kind = "ETHO_" .. (node.kind or "exec"):upper()
  declared.name, declared.help, declared.user = node.name, node.help, remember(node)
  declared.run, declared.on_cancel = node.run and callbacks.run, node.onCancel and callbacks.cancel
  setPorts(declared.inputs, node.inputs or {}, anchors)
  setPorts(declared.outputs, node.outputs or {}, anchors)
  check(C.etho_declare_node(self.handle, declared))
end

-- read(path) returns a file's text, or nil and why not. Without it, files come from the disk.
function Nodes:load(path, read)
  local options = ffi.new("etho_load_options", { read = read and callbacks.read, user = remember(read) })
  local library = ffi.new("etho_library[1]")
  local status = C.etho_load(self.handle, path, options, library)
  known[keyOf(options.user)] = nil
  check(status)
  return setmetatable({ handle = library[0] }, Library)
end

-- Libraries. A nil `behavior` finds a global.

function Library:close() check(C.etho_destroy_library(self.handle)) end
function Library:behavior(name) return askHandle(C.etho_find_behavior, self.handle, name) end
function Library:event(name) return askHandle(C.etho_find_event, self.handle, name) end
function Library:variable(behavior, name) return askHandle(C.etho_find_variable, self.handle, behavior, name) end
function Library:state(behavior, machine, name)
  return askHandle(C.etho_find_state, self.handle, askHandle(C.etho_find_machine, self.handle, behavior, machine), name)
end

-- Options: onError ("stop" or "isolate"), limits, seed, onLog(line), onStart(instance), onEnd(instance, object),
-- onMove(instance, from, to), onSuspend(instance, report) and onRestore(report).
function Library:world(options)
  options = options or {}
  local world = setmetatable({ options = options, objects = {} }, World)
  world.key = remember(world)
  world.handle = askHandle(C.etho_create_world, self.handle, ffi.new("etho_world_options", {
    context = world.key,
    on_error = options.onError and "ETHO_" .. options.onError:upper(),
    limits = options.limits,
    has_seed = options.seed ~= nil,
    seed = options.seed,
    on_log = callbacks.log,
    on_start = options.onStart and callbacks.start,
    on_end = callbacks.finish,
    on_move = options.onMove and callbacks.move,
    on_suspend = callbacks.suspend,
  }))
  check(C.etho_on_restore(world.handle, callbacks.restore))
  return world
end

-- Worlds. `objects` has the keys of the attached objects. Until that changes, `copy` is the table of them that
-- snapshots share.

function World:hold(object)
  if object == nil then return nil end
  local pointer = remember(object)
  self.objects[keyOf(pointer)], self.copy = true, nil
  return pointer
end

function World:release(pointer)
  local key = keyOf(pointer)
  if self.objects[key] then known[key], self.objects[key], self.copy = nil, nil, nil end
end

function World:releaseAll()
  for key in pairs(self.objects) do known[key], self.objects[key] = nil, nil end
  self.copy = nil
end

function World:close()
  check(C.etho_destroy_world(self.handle))
  self:releaseAll()
  known[keyOf(self.key)] = nil
end

for method, name in pairs({
  start = "start", tick = "tick", fixedTick = "fixed_tick", keyDown = "key_down", keyUp = "key_up",
  collide = "collide", separate = "separate", destroy = "destroy", resume = "resume",
  actionDown = "action_down", actionUp = "action_up", setAxis = "set_axis",
  setClockScale = "set_clock_scale", setClockPaused = "set_clock_paused",
  setResimulating = "set_resimulating", startRecording = "start_recording", stopRecording = "stop_recording",
}) do
  World[method] = function(self, ...) check(C["etho_" .. name](self.handle, ...)) end
end

-- Without `seconds`, the scale stays.
function World:setTimeScale(instance, scale, seconds)
  check(C.etho_set_time_scale(self.handle, instance, scale, seconds or math.huge))
end

local function eventArguments(world, event, with)
  return toArguments(with, function(name)
    return (ask("etho_type", C.etho_parameter_type, world.handle, event, name))
  end)
end

function World:spawn(behavior, object, with)
  local arguments, count, anchors = toArguments(with, function(name)
    local variable = Library.variable(self, askText(C.etho_behavior_name, self.handle, behavior), name)
    return (ask("etho_type", C.etho_variable_type, self.handle, variable))
  end)
  local instance = askHandle(C.etho_spawn, self.handle, behavior, nil, self:hold(object), arguments, count)
  return instance
end

function World:send(event, to, with)
  local arguments, count, anchors = eventArguments(self, event, with)
  check(C.etho_send(self.handle, event, to, arguments, count))
end

function World:broadcast(event, with)
  local arguments, count, anchors = eventArguments(self, event, with)
  check(C.etho_broadcast(self.handle, event, arguments, count))
end

function World:complete(token, ...)
  local count, anchors = select("#", ...), {}
  local outputs = ffi.new("etho_value[?]", count)
  for i = 1, count do inferToC(outputs[i - 1], (select(i, ...)), anchors) end
  check(C.etho_complete(self.handle, token, outputs, count))
end

-- The instance is nil for a global variable or machine.
function World:get(instance, variable)
  local value, anchor = ask("etho_value", C.etho_get, self.handle, instance or 0, variable)
  local result = toLua(value)
  return result
end

function World:set(instance, variable, value)
  local converted, anchors = ffi.new("etho_value"), {}
  toC(converted, ask("etho_type", C.etho_variable_type, self.handle, variable), value, anchors)
  check(C.etho_set(self.handle, instance or 0, variable, converted))
end

function World:setState(instance, state, restart)
  check(C.etho_set_state(self.handle, instance or 0, state, restart or false))
end

function World:attach(instance, object)
  self:release((ask("void*", C.etho_object, self.handle, instance)))
  check(C.etho_attach(self.handle, instance, self:hold(object)))
end

function World:object(instance) return recall((ask("void*", C.etho_object, self.handle, instance))) end
function World:isActive(instance, state) return askBool(C.etho_is_active, self.handle, instance or 0, state) end
function World:describeStates(instance) return askText(C.etho_describe_states, self.handle, instance) end
function World:find(name) return askHandle(C.etho_find_instance, self.handle, name) end
function World:exists(instance) return askBool(C.etho_exists, self.handle, instance) end
function World:isSuspended(instance) return askBool(C.etho_is_suspended, self.handle, instance) end

-- Without a name, the sum of all ticks.
function World:clock(name) return (ask("double", C.etho_named_clock, self.handle, name or "real")) end

function World:isPending(token) return askBool(C.etho_is_pending, self.handle, token) end

function World:instances()
  return askArray("etho_instance", C.etho_instances, self.handle, function(instance) return instance end)
end

function World:pendingCalls()
  return askArray("etho_pending_call", C.etho_pending_calls, self.handle, function(call)
    return { token = call.token, instance = call.instance, node = ffi.string(call.node) }
  end)
end

-- Saves, reloads and rollback. A report is { text, hasLosses, entries, handovers }, with entries like
-- { isLoss, subject, message, count } and handovers like { before, after, object }, where nil stands for no instance.

-- `format` is "json" (the default) or "cbor".
function World:save(format)
  local save, anchor = ask("etho_text", C.etho_save, self.handle, "ETHO_" .. (format or "json"):upper())
  return ffi.string(save.data, save.size)
end

-- Gives the status and the report of a load or a reload. One that a callback tries meanwhile leaves that report alone.
local function restore(world, cFunction, ...)
  local outer = world.report
  local status = cFunction(world.handle, ...)
  local report = world.report
  world.report = outer
  return status, report
end

-- If something would be lost, it goes ahead only if accept(report) returns true.
function World:load(save, accept)
  local bytes = ffi.new("etho_text", expect(save, "string"), #save)
  local question = { accept = accept }
  local user = remember(question)
  local status, report = restore(self, C.etho_load_save, bytes, accept and callbacks.accept or nil, user, nil)
  known[keyOf(user)] = nil
  if question.problem then error(question.problem, 0) end
  check(status)
  return report
end

function World:reload(library)
  local status, report = restore(self, C.etho_reload, library.handle, nil)
  check(status)
  return report
end

function etho.snapshot() return setmetatable({ handle = askHandle(C.etho_create_snapshot), objects = {} }, Snapshot) end
function Snapshot:size() return tonumber((ask("size_t", C.etho_snapshot_size, self.handle))) end

function Snapshot:close()
  check(C.etho_destroy_snapshot(self.handle))
  self.objects = {}
end

-- It holds the attached objects, so that an instance which a rollback brings back has its own. It does not copy them.
function World:takeSnapshot(into)
  check(C.etho_take_snapshot(self.handle, into.handle))
  if not self.copy then
    self.copy = {}
    for key in pairs(self.objects) do self.copy[key] = known[key] end
  end
  into.objects = self.copy
end

function World:rollBack(to)
  check(C.etho_roll_back(self.handle, to.handle))
  if to.objects == self.copy then return end
  self:releaseAll()
  for key, object in pairs(to.objects) do known[key], self.objects[key] = object, true end
  self.copy = to.objects
end

function World:hash() return askHandle(C.etho_hash, self.handle) end
function World:isResimulating() return askBool(C.etho_is_resimulating, self.handle) end
function World:recordedScenario(path) return askText(C.etho_recorded_scenario, self.handle, path) end

-- Opens the library, once.
return function(library, header)
  if not C then
    local opened = ffi.load(library)
    ffi.cdef((header:gsub("#ifdef __cplusplus.-#endif", ""):gsub("\n#[^\n]*", "\n")))
    C, callbacks = opened, makeCallbacks()
    components = {
      [C.ETHO_VEC2] = { "x", "y" }, [C.ETHO_VEC3] = { "x", "y", "z" }, [C.ETHO_QUAT] = QUAT,
      [C.ETHO_COLOR] = { "r", "g", "b", "a" },
    }
  end
  return etho
end
