// What a host is told of a save that it loads, or of a reload.
#pragma once

#include <cstdint>
#include <string>
#include <vector>
#include "runtime/value/handles.hpp"

namespace etho {

enum class SaveFormat : uint8_t { Json, Cbor };

struct RestoreReport {
  struct Entry {
    bool isLoss = false;  // Something that was stored is dropped. Otherwise this only tells of a change.
    std::string subject;  // "guard.hp", or "score" for a global.
    std::string message;
    uint64_t count = 0;  // Of the instances or flows that it is true of.
  };

  // An instance that the world had before, has now, or has under a new handle.
  struct Handover {
    Instance before;  // None if it is new. It has no object yet.
    Instance after;   // None if it is gone. It has had no end.
    void* object = nullptr;
  };

  bool hasLosses() const;

  std::vector<Entry> entries;       // Losses first. Empty if everything was kept as it was.
  std::vector<Handover> handovers;  // Any other instance keeps its handle and its object.
};

// A line for each entry.
std::string render(const RestoreReport& report);

}  // namespace etho
