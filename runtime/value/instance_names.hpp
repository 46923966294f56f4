// What instances are called. A scene's "count" takes one entry, however many instances it names.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <memory>
#include "runtime/value/handles.hpp"

namespace etho {

// Copies share their tables until one of them changes.
class InstanceNames {
 public:
  struct Group {
    std::string name;
    Instance first;
    std::optional<uint64_t> count;
  };

  void addBehavior(std::string name) { edit().behaviors.push_back(std::move(name)); }

  // Forgets all but the behaviors.
  void clear() { tables_ = std::make_shared<Tables>(Tables{tables_->behaviors, {}, {}, {}}); }
  const std::vector<Group>& groups() const { return tables_->groups; }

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
  struct Tables {
    std::vector<std::string> behaviors;
    std::vector<Group> groups;
    std::map<std::string, size_t, std::less<>> singles;
    std::map<std::string, size_t, std::less<>> counted;
  };

  Tables& edit() {
    if (tables_.use_count() > 1) tables_ = std::make_shared<Tables>(*tables_);
    return *tables_;
  }

  std::shared_ptr<Tables> tables_ = std::make_shared<Tables>();
};

}  // namespace etho
