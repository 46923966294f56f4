// Which keys stand for which actions and axes.
#pragma once

#include "schema/json.hpp"
#include "schema/reporter.hpp"

namespace etho {

struct InputDocument {
  struct Binding {
    Name name;
    std::vector<std::string> keys;  // In lower case. Of an axis: those that make it positive.
    std::vector<std::string> negative;
  };

  std::vector<Binding> actions;
  std::vector<Binding> axes;
};

InputDocument readInput(const Json& json, bool topOfFile, Reporter& reporter);

}  // namespace etho
