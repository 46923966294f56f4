// Takes a world through a save and a load, which must change nothing.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "e2e/scenario.hpp"

namespace etho {

class RoundTrip {
 public:
  // The scenario must outlive this. Each new world gets the options.
  RoundTrip(const Scenario& scenario, WorldOptions options) : scenario_(scenario), options_(std::move(options)) {}

  void goOnWith(const ReloadStep& reload) { reload_ = &reload; }

  // The graphs are compiled again for each step. The ticks of one step share that library, as compiling is slow.
  void beginStep() { library_.reset(); }

  // Gives what is wrong; empty if nothing. If it `replaces`, the new world is then in the old one's place.
  std::string make(World& world, bool replaces);

 private:
  const Scenario& scenario_;
  WorldOptions options_;
  const ReloadStep* reload_ = nullptr;
  std::optional<Library> library_;
  uint64_t made_ = 0;
};

}  // namespace etho
