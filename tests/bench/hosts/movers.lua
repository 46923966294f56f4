-- The twin of mover.etho.json. Usage: movers.lua LIBRARY TICKS. Prints the ticks' processor time and a checksum.
local engine, update

if jit then
  local ffi = require("ffi")
  ffi.cdef([[
    typedef struct { double x, y; } Body;
    Body* engineBody(int index);
    const Body* enginePosition(const Body* body);
    void engineSetPosition(Body* body, double x, double y);
    double engineChecksum();
  ]])
  local C = ffi.load(arg[1])
  engine = C
  function update(movers, dt)
    for i = 1, #movers do
      local mover = movers[i]
      local at = C.enginePosition(mover.body)
      C.engineSetPosition(mover.body, at.x + mover.vx * dt, at.y + mover.vy * dt)
    end
  end
else
  engine = assert(package.loadlib(arg[1], "openEngine"))()
  local position, setPosition = engine.enginePosition, engine.engineSetPosition
  function update(movers, dt)
    for i = 1, #movers do
      local mover = movers[i]
      local body = mover.body
      local x, y = position(body)
      setPosition(body, x + mover.vx * dt, y + mover.vy * dt)
    end
  end
end

local movers = {}
for i = 0, 9999 do movers[i + 1] = { body = engine.engineBody(i), vx = i % 7 + 0.5, vy = i % 5 - 1.5 } end

local start = os.clock()
for _ = 1, tonumber(arg[2]) do update(movers, 1 / 64) end
print(("%.6f %.17g"):format(os.clock() - start, engine.engineChecksum()))
