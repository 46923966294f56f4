// Spoils saves, as a bad disk or a careless hand would.
#pragma once

#include <string>

#include "tests/unit/json_tree.hpp"
#include "tests/unit/random.hpp"

namespace etho::test {

// Cut short, or with a few bytes flipped, dropped or repeated.
std::string withDamagedBytes(std::string save, Random& random);

// Changes a JSON save so that it is still JSON, and has no checksum to give it away.
class SaveChanger {
 public:
  explicit SaveChanger(std::string save);

  // Adds to `changes` where they are.
  std::string change(Random& random, std::string& changes) const;

 private:
  JsonTree tree_;
};

}  // namespace etho::test
