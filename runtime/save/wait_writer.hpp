// Writes timers and waiting flows. Flows that wait in the same way share a "place", which names their values.
#pragma once

#include <deque>
#include <map>
#include <unordered_map>
#include <vector>
#include "runtime/save/kept_writer.hpp"
#include "runtime/save/path.hpp"

namespace etho {

class WaitWriter {
 public:
  WaitWriter(Store& store, Writer& out, KeptWriter& kept) : store_(store), out_(out), kept_(kept) {}

  // The members "waits" and "places".
  void write();

  // In "waits", of a fork or of one for the host.
  size_t placeOf(WaitId id) const { return written_.at(id).index; }

 private:
  struct SharedPlace {
    FlowPath path;
    std::vector<const Kept*> kept;
  };

  struct Level {
    size_t place;
    Cells cells;
  };

  struct Written {
    size_t index;
    Cells innermost;
  };

  void writeWait(WaitId id, size_t index);
  void writeVisit(const Wait& wait);
  void findLevels(WaitId id);
  size_t sharePath();
  void writePlace(const SharedPlace& place);

  Store& store_;
  Writer& out_;
  KeptWriter& kept_;
  std::deque<SharedPlace> places_;
  std::map<std::pair<const Route::Node*, std::vector<const Route::Way*>>, size_t> placesByPath_;
  std::unordered_map<WaitId, Written> written_;

  // Of the wait being written.
  std::vector<Cells> frames_;
  std::vector<Level> levels_;
  FlowPath path_;
};

}  // namespace etho
