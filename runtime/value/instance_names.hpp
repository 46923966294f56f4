// What instances are called. A scene's "count" takes one entry, however many instances it names.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/value/handles.hpp"

namespace etho {

class InstanceNames {
 public:
  void addBehavior(std::string name) { behaviors_.push_back(std::move(name)); }

  // Names one instance or, with `count`, that many from `first` on as "name 1", "name 2", ...
  // Instances are added in the order in which they are created. A name given again means the later instance.
  void add(const std::string& name, Instance first, std::optional<uint64_t> count = {});

  // A name that add() would give out a second time, if there is one.
  std::optional<std::string> clash(const std::string& name, std::optional<uint64_t> count) const;

  // None if no instance has the name.
  Instance find(std::string_view name) const;

  // Its name, "guard#7" or "none".
  std::string textOf(Instance instance) const;

  // Shows `visit` each single name and the first of each counted group.
  void forEachName(const std::function<void(std::string_view)>& visit) const;

 private:
  struct Group {
    std::string name;
    Instance first;
    std::optional<uint64_t> count;
  };

  std::vector<std::string> behaviors_;
  std::vector<Group> groups_;
  std::map<std::string, size_t, std::less<>> singles_;
  std::map<std::string, size_t, std::less<>> counted_;
};

}  // namespace etho
