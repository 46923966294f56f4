#include "bindings/c/boundary.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>
#include <new>
#include <optional>
#include <unordered_map>

#include "runtime/code/program.hpp"
#include "schema/text.hpp"

namespace etho::c {
namespace {

constexpr etho_error withoutPlace(etho_status status, const char* message) {
  return {status, message, message, "", "", 0, 0, "", "", "", 0, nullptr};
}

constexpr etho_error kNoError = withoutPlace(ETHO_OK, "");
constexpr etho_error kNoMemory = withoutPlace(ETHO_OUT_OF_MEMORY, "no memory left");

thread_local std::unique_ptr<ErrorChain> lastChain;
thread_local const etho_error* lastError = &kNoError;

etho_status setLastError(std::unique_ptr<ErrorChain> chain) {
  lastChain = std::move(chain);
  lastError = &lastChain->first();
  return lastError->status;
}

etho_status reportMessage(etho_status status, const char* function, std::string_view message) {
  Error error;
  error.message = concat(function, ": ", message);
  return setLastError(std::make_unique<ErrorChain>(status, std::vector{error}));
}

etho_status statusOf(ErrorCode code) {
  switch (code) {
    case ErrorCode::EndlessLoop: return ETHO_ENDLESS_LOOP;
    case ErrorCode::TooDeep: return ETHO_TOO_DEEP;
    case ErrorCode::OutOfMemory: return ETHO_OUT_OF_MEMORY;
    case ErrorCode::DivisionByZero: return ETHO_DIVISION_BY_ZERO;
    case ErrorCode::OutOfRange: return ETHO_OUT_OF_RANGE;
    case ErrorCode::UnknownState: return ETHO_UNKNOWN_STATE;
    case ErrorCode::NoInstance: return ETHO_NO_INSTANCE;
    case ErrorCode::HostError: return ETHO_HOST_ERROR;
    case ErrorCode::Interrupted: return ETHO_INTERRUPTED;
    case ErrorCode::BadSave: return ETHO_BAD_SAVE;
    case ErrorCode::SaveTooNew: return ETHO_SAVE_TOO_NEW;
    case ErrorCode::WouldLoseData: return ETHO_WOULD_LOSE_DATA;
    default: return ETHO_REFUSED;
  }
}

std::string reportOf(etho_status status, const Error& error) {
  if (status == ETHO_LOAD_FAILED) return render(static_cast<const Diagnostic&>(error));
  if (!error.file.empty()) return render(error);
  return concat(error.message, "\n", error.hint.empty() ? "" : concat("   help: ", error.hint, "\n"));
}

void requireKind(Kind kind, uint64_t handle) {
  constexpr std::array kNames = {"",           "a set of nodes", "a library", "a world",  "a behavior",
                                 "a variable", "a machine",      "a state",   "an event", "a snapshot"};
  if (kindOf(handle) == kind) return;
  const auto given = static_cast<size_t>(kindOf(handle));
  const char* other = given > 0 && given < kNames.size() ? kNames[given] : "something else";
  reject(ETHO_BAD_HANDLE,
         concat("needs the handle of ", kNames[static_cast<size_t>(kind)], ", not ", handle == 0 ? "0" : other));
}

struct Objects {
  // Never destroyed, as a host may release its handles while the program exits.
  static Objects& all() {
    static auto* objects = new Objects();
    return *objects;
  }

  auto at(Kind kind, uint64_t handle) {
    requireKind(kind, handle);
    const auto found = byHandle.find(handle);
    if (found == byHandle.end()) reject(ETHO_BAD_HANDLE, "the handle is stale: what it named has been destroyed");
    return found;
  }

  std::mutex mutex;
  std::unordered_map<uint64_t, std::shared_ptr<void>> byHandle;
  uint64_t made = 0;
};

constexpr uint64_t kStampBits = ((uint64_t{1} << kKindShift) - 1) & ~uint64_t{UINT32_MAX};
std::atomic<uint64_t> librariesLoaded;

}  // namespace

ErrorChain::ErrorChain(etho_status status, std::vector<Error> errors)
    : errors_(std::move(errors)), reports_(errors_.size()), views_(errors_.size()) {
  for (size_t i = 0; i < errors_.size(); ++i) {
    const Error& error = errors_[i];
    reports_[i] = reportOf(status, error);
    views_[i] = {.status = status,
                 .report = reports_[i].c_str(),
                 .message = error.message.c_str(),
                 .hint = error.hint.c_str(),
                 .file = error.file.c_str(),
                 .line = error.line,
                 .column = error.column,
                 .behavior = error.behavior.c_str(),
                 .node = error.node.c_str(),
                 .instance_name = error.instance.c_str(),
                 .instance = toSlot(error.handle),
                 .next = i + 1 < errors_.size() ? &views_[i + 1] : nullptr};
  }
}

ErrorChain::ErrorChain(const Error& error) : ErrorChain(statusOf(error.code), {error}) {}

void reject(etho_status status, std::string message) { throw Rejection{status, std::move(message)}; }

etho_status report(const Error& error) { return setLastError(std::make_unique<ErrorChain>(error)); }

etho_status report(const Diagnostics& diagnostics) {
  std::vector<Error> errors(diagnostics.size());
  for (size_t i = 0; i < errors.size(); ++i) static_cast<Diagnostic&>(errors[i]) = diagnostics[i];
  return setLastError(std::make_unique<ErrorChain>(ETHO_LOAD_FAILED, std::move(errors)));
}

etho_status reportException(const char* function) noexcept {
  try {
    try {
      throw;
    } catch (const Rejection& rejection) {
      return reportMessage(rejection.status, function, rejection.message);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& exception) {
      return reportMessage(ETHO_REFUSED, function, exception.what());
    } catch (...) {
      return reportMessage(ETHO_HOST_ERROR, function, "a callback threw an exception");
    }
  } catch (...) {
    lastError = &kNoMemory;
    return ETHO_OUT_OF_MEMORY;
  }
}

void requirePointer(const void* pointer, const char* name) {
  if (pointer == nullptr) reject(ETHO_REFUSED, concat("'", name, "' is null"));
}

const char* keep(std::string text) {
  thread_local std::string kept;
  kept.swap(text);  // Assigning a short text would hold on to the memory of a long one.
  return kept.c_str();
}

uint64_t addObject(Kind kind, std::shared_ptr<void> object) {
  Objects& objects = Objects::all();
  const std::lock_guard lock(objects.mutex);
  const uint64_t handle = uint64_t{static_cast<uint8_t>(kind)} << kKindShift | ++objects.made;
  objects.byHandle.emplace(handle, std::move(object));
  return handle;
}

std::shared_ptr<void> findObject(Kind kind, uint64_t handle) {
  Objects& objects = Objects::all();
  const std::lock_guard lock(objects.mutex);
  return objects.at(kind, handle)->second;
}

void removeObject(Kind kind, uint64_t handle) {
  const std::shared_ptr<void> destroyedAfterTheLock = findObject(kind, handle);
  Objects& objects = Objects::all();
  const std::lock_guard lock(objects.mutex);
  objects.byHandle.erase(objects.at(kind, handle));
}

std::shared_ptr<HostedWorld> findWorld(etho_world handle) {
  std::shared_ptr<HostedWorld> hosted = find<HostedWorld>(handle);
  if (hosted->world == nullptr) reject(ETHO_REFUSED, "a scenario's world can be called only from inside its nodes");
  return hosted;
}

LoadedLibrary::LoadedLibrary(Library loaded, std::shared_ptr<const Nodes> loadedWith)
    : library(std::move(loaded)),
      nodes(std::move(loadedWith)),
      stamp_(++librariesLoaded << 32U & kStampBits),
      firstStates_{0} {
  for (const Machine& machine : library.program().machines)
    firstStates_.push_back(firstStates_.back() + machine.tree->size());
}

uint32_t LoadedLibrary::index(Kind kind, uint64_t handle, size_t count) const {
  requireKind(kind, handle);
  if ((handle & kStampBits) != stamp_ || static_cast<uint32_t>(handle) >= count)
    reject(ETHO_BAD_HANDLE, "the handle comes from another library, or from before a reload");
  return static_cast<uint32_t>(handle);
}

BehaviorId LoadedLibrary::behavior(etho_behavior handle) const {
  return BehaviorId{index(Kind::Behavior, handle, library.program().behaviors.size())};
}
VariableId LoadedLibrary::variable(etho_variable handle) const {
  return VariableId{index(Kind::Variable, handle, library.program().variables.size())};
}
MachineId LoadedLibrary::machine(etho_machine handle) const {
  return MachineId{index(Kind::Machine, handle, library.program().machines.size())};
}
EventId LoadedLibrary::event(etho_event handle) const {
  return EventId{index(Kind::Event, handle, library.program().events.size())};
}

StateHandle LoadedLibrary::state(etho_state handle) const {
  const uint32_t number = index(Kind::State, handle, firstStates_.back());
  const auto first = std::upper_bound(firstStates_.begin(), firstStates_.end(), number) - 1;
  return {static_cast<MachineId>(first - firstStates_.begin()), number - *first};
}

etho_state LoadedLibrary::handle(StateHandle state) const {
  return state ? handle(Kind::State, firstStates_[static_cast<size_t>(state.machine)] + state.state) : 0;
}

}  // namespace etho::c

const etho_error* etho_last_error() { return etho::c::lastError; }
