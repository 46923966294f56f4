// Handles that a host looks up once, with its own C++ types checked then, so that a frame needs no names.
// Each is good for the library that it came from. A world refuses one that is empty.
#pragma once

#include <optional>

#include "runtime/value/handles.hpp"

namespace etho {

template <class T>
struct VariableHandle {
  explicit operator bool() const { return id.has_value(); }

  std::optional<VariableId> id;
};

// Its arguments come in the order of a host's event's outputs, or of a custom event's parameters by name.
template <class... Ts>
struct EventHandle {
  explicit operator bool() const { return id.has_value(); }

  std::optional<EventId> id;
};

struct StateHandle {
  explicit operator bool() const { return state != kNoState; }

  MachineId machine{};
  StateId state = kNoState;
};

}  // namespace etho
