// The engine's functions for Lua 5.4, bound in the cheapest way: light userdata, and no checks.
#include <lua.hpp>

#include "tests/bench/hosts/engine.hpp"

namespace {

int body(lua_State* lua) {
  lua_pushlightuserdata(lua, engineBody(static_cast<int>(lua_tointeger(lua, 1))));
  return 1;
}

int position(lua_State* lua) {
  const Body* at = enginePosition(static_cast<Body*>(lua_touserdata(lua, 1)));
  lua_pushnumber(lua, at->x);
  lua_pushnumber(lua, at->y);
  return 2;
}

int setPosition(lua_State* lua) {
  engineSetPosition(static_cast<Body*>(lua_touserdata(lua, 1)), lua_tonumber(lua, 2), lua_tonumber(lua, 3));
  return 0;
}

int checksum(lua_State* lua) {
  lua_pushnumber(lua, engineChecksum());
  return 1;
}

}  // namespace

extern "C" int openEngine(lua_State* lua) {
  const luaL_Reg functions[] = {{"engineBody", body},
                                {"enginePosition", position},
                                {"engineSetPosition", setPosition},
                                {"engineChecksum", checksum},
                                {nullptr, nullptr}};
  luaL_newlib(lua, functions);
  return 1;
}
