// What every function of the C API shares: its errors, and the checks of its pointers and handles.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "bindings/c/etho.h"
#include "runtime/etho.hpp"

namespace etho::c {

// An etho_error, and the texts that it points to.
class ErrorChain {
 public:
  ErrorChain(etho_status status, std::vector<Error> errors);
  explicit ErrorChain(const Error& error);
  ErrorChain(const ErrorChain&) = delete;
  ErrorChain& operator=(const ErrorChain&) = delete;

  const etho_error& first() const { return views_.front(); }

 private:
  std::vector<Error> errors_;
  std::vector<std::string> reports_;
  std::vector<etho_error> views_;
};

// Thrown to end a call of the API.
struct Rejection {
  etho_status status;
  std::string message;
};

[[noreturn]] void reject(etho_status status, std::string message);

// Each sets the thread's last error.
etho_status report(const Error& error);
etho_status report(const Diagnostics& diagnostics);
etho_status reportException(const char* function) noexcept;
inline etho_status report(Status status) { return status ? ETHO_OK : report(status.error()); }

// The body of a function of the API. It returns a status, or nothing for ETHO_OK.
template <class Body>
etho_status guarded(Body body, const char* function = __builtin_FUNCTION()) noexcept {
  try {
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return ETHO_OK;
    } else {
      return body();
    }
  } catch (...) {
    return reportException(function);
  }
}

void requirePointer(const void* pointer, const char* name);

template <class T>
T* need(T* pointer, const char* name) {
  requirePointer(pointer, name);
  return pointer;
}

template <class T>
std::span<const T> needArray(const T* first, size_t count, const char* name) {
  return {count == 0 ? first : need(first, name), count};
}

// Keeps a text for the caller, until this thread keeps another.
const char* keep(std::string text);

// A handle is a kind, the serial number of an object, and an index for the things that a library has.
enum class Kind : uint8_t { Nodes = 1, Library, World, Behavior, Variable, Machine, State, Event, Snapshot };
inline constexpr unsigned kKindShift = 60;
constexpr Kind kindOf(uint64_t handle) { return static_cast<Kind>(handle >> kKindShift); }

// A call holds a share of its object, so that neither a callback nor another thread can destroy it meanwhile.
uint64_t addObject(Kind kind, std::shared_ptr<void> object);
std::shared_ptr<void> findObject(Kind kind, uint64_t handle);
void removeObject(Kind kind, uint64_t handle);

template <class T>
std::shared_ptr<T> find(uint64_t handle) {
  return std::static_pointer_cast<T>(findObject(T::kKind, handle));
}

struct Nodes {
  static constexpr Kind kKind = Kind::Nodes;

  Registry registry = standardNodes();
};

class LoadedLibrary {
 public:
  static constexpr Kind kKind = Kind::Library;

  explicit LoadedLibrary(Library loaded, std::shared_ptr<const Nodes> loadedWith = nullptr);

  template <class Id>
  uint64_t handle(Kind kind, Id id) const {
    return uint64_t{static_cast<uint8_t>(kind)} << kKindShift | stamp_ | static_cast<uint32_t>(id);
  }
  etho_state handle(StateHandle state) const;

  bool isOf(const World& world) const { return &library.program() == &world.library().program(); }

  BehaviorId behavior(etho_behavior handle) const;
  VariableId variable(etho_variable handle) const;
  MachineId machine(etho_machine handle) const;
  EventId event(etho_event handle) const;
  StateHandle state(etho_state handle) const;

  const Library library;
  const std::shared_ptr<const Nodes> nodes;  // For recording. Null in a scenario.

 private:
  uint32_t index(Kind kind, uint64_t handle, size_t count) const;

  uint64_t stamp_;
  std::vector<uint32_t> firstStates_;  // All the machines' states are numbered in one row. The last is their count.
};

// It is WorldOptions::context, by which nodes find it.
struct HostedWorld {
  static constexpr Kind kKind = Kind::World;

  // The options point back to this object.
  WorldOptions translate(const etho_world_options* given);

  // Callbacks come both before and after the moment at which a reload changes this.
  const std::shared_ptr<const LoadedLibrary>& library() const {
    return incoming && incoming->isOf(*world) ? incoming : settled;
  }

  etho_world handle = 0;
  void* context = nullptr;
  std::shared_ptr<const LoadedLibrary> settled;
  std::function<void(const RestoreReport&)> onRestore;
  std::shared_ptr<const LoadedLibrary> incoming;  // During a reload.
  std::unique_ptr<World> owned;  // Null for a scenario's world, which the host can reach only from inside its nodes.
  World* world = nullptr;
};

// Rejects a scenario's world outside of a node.
std::shared_ptr<HostedWorld> findWorld(etho_world handle);

// The body of a function that reads a world.
template <class Body>
etho_status reading(etho_world handle, Body body, const char* function = __builtin_FUNCTION()) {
  return guarded(
      [&] {
        const auto hosted = findWorld(handle);
        return body(*hosted->world, *hosted);
      },
      function);
}

}  // namespace etho::c
