// What a file notes beside its logic, and must keep in step with it: positions, and what things used to be called.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "tools/edits/parts.hpp"

namespace etho::tools {

struct Position {
  static Position of(const SourceValue& x, const SourceValue& y);
  static Position ofPoint(const SourceValue& point) { return of(point["x"], point["y"]); }
  SourceValue toPair() const;

  int64_t x = 0;
  int64_t y = 0;
};

struct Placed {
  std::string node;
  Position position;
};

std::vector<Placed> positionsIn(const SourceValue& file, std::string_view graph);

// New positions go in the order of their nodes, so that two people seldom add theirs at one line.
void place(SourceValue& file, const std::string& graph, const std::vector<Placed>& nodes);

// `follow` gives each node's new id, or "" if it is gone.
void renamePositions(SourceValue& file, std::string_view graph,
                     const std::function<std::string(const std::string&)>& follow);

// `group` is a key of `renamed`. `machine` is for states.
void recordRename(SourceValue& behavior, std::string_view group, const std::string& from, const std::string& to,
                  std::string_view machine = {});

// Drops the entries of `renamed` whose new name is gone, or whose old name is in use again.
void tidyRenames(SourceValue& behavior);

}  // namespace etho::tools
