-- Opens the binding in this checkout. A game that ships has its own copies of etho.lua and etho.h.
local bindings = love.filesystem.getSource() .. "/../../bindings/"
local header = assert(io.open(bindings .. "c/etho.h")):read("*a")
return dofile(bindings .. "lua/etho.lua")(os.getenv("ETHO_LIBRARY") or "etho", header)
