// Types and values, from C to C++ and back.
#pragma once

#include <deque>
#include <string_view>
#include <vector>

#include "bindings/c/etho.h"
#include "runtime/value/value.hpp"

namespace etho::c {

// An instance<> is a plain instance in C.
etho_type toC(Type type);
etho_type_info describe(etho_type type);
Type declareHostType(std::string_view name);
Type parseType(std::string_view name);

// Rejects a value that is malformed.
Value fromC(const etho_value& value);
std::string_view fromC(etho_text text);

// Whether its C values point to nothing.
inline bool isPlain(Type type) { return !type.isReference() && !type.isStruct(); }
etho_value plainToC(const Value& value, etho_type type);

// Owns what the C values that it gives point to.
class ValueViews {
 public:
  etho_value add(Value value);

 private:
  etho_value view(const Value& value, etho_type type);

  std::deque<Value> values_;
  std::deque<std::vector<etho_value>> lists_;
};

}  // namespace etho::c
