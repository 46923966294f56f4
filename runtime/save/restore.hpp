// Fills a new store from a save, which may be of other graphs. No flow runs.
#pragma once

#include <vector>
#include "runtime/save/restoring.hpp"

namespace etho {

struct Restored {
  std::vector<RestoreReport::Entry> entries;
  std::vector<Reentry> reentries;  // Still to be made.
};

// Throws a Fault, after which the store is of no use.
Restored restore(const Document& document, Store& store);

// Gives the new store's instances the objects that they had in the old, and lists all that do not keep their handles.
std::vector<RestoreReport::Handover> handOver(const Store& from, Store& to);

}  // namespace etho
