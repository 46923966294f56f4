#include "runtime/value/instance_names.hpp"

#include <algorithm>
#include <charconv>

#include "schema/text.hpp"

namespace etho {
namespace {

struct Numbered {
  std::string_view group;
  uint64_t number = 0;  // 0 if the name does not end in one.
};

Numbered splitNumber(std::string_view name) {
  const size_t space = name.rfind(' ');
  if (space == std::string_view::npos) return {};
  Numbered split{name.substr(0, space)};
  std::from_chars(name.data() + space + 1, name.data() + name.size(), split.number);
  return name.substr(space + 1) == std::to_string(split.number) ? split : Numbered{};
}

}  // namespace

void InstanceNames::add(const std::string& name, Instance first, std::optional<uint64_t> count) {
  if (count == 0) return;
  Tables& tables = edit();
  (count ? tables.counted : tables.singles)[name] = tables.groups.size();
  tables.groups.push_back({name, first, count});
}

std::optional<std::string> InstanceNames::clash(const std::string& name, std::optional<uint64_t> count) const {
  if (!count) return find(name) ? std::optional(name) : std::nullopt;
  if (*count > 0 && tables_->counted.contains(name)) return name + " 1";
  const auto end = tables_->singles.lower_bound(name + " :");  // ':' follows the digits.
  for (auto single = tables_->singles.lower_bound(name + " 1"); single != end; ++single) {
    const Numbered split = splitNumber(single->first);
    if (split.group == name && split.number != 0 && split.number <= *count) return single->first;
  }
  return std::nullopt;
}

Instance InstanceNames::find(std::string_view name) const {
  if (const auto single = tables_->singles.find(name); single != tables_->singles.end())
    return tables_->groups[single->second].first;
  const Numbered split = splitNumber(name);
  const auto counted = tables_->counted.find(split.group);
  if (split.number == 0 || counted == tables_->counted.end()) return {};
  const Group& group = tables_->groups[counted->second];
  return split.number <= group.count ? Instance(group.first.behavior(), group.first.serial() + split.number - 1)
                                     : Instance();
}

std::string InstanceNames::textOf(Instance instance) const {
  if (!instance) return "none";
  const auto later = std::partition_point(tables_->groups.begin(), tables_->groups.end(), [&](const Group& group) {
    return group.first.serial() <= instance.serial();
  });
  if (later != tables_->groups.begin()) {
    const Group& group = later[-1];
    const uint64_t number = instance.serial() - group.first.serial() + 1;
    if (number <= group.count.value_or(1)) return group.count ? concat(group.name, " ", number) : group.name;
  }
  const auto behavior = static_cast<size_t>(instance.behavior());
  return concat(behavior < tables_->behaviors.size() ? tables_->behaviors[behavior] : "", "#", instance.serial());
}

void InstanceNames::forEachName(const std::function<void(std::string_view)>& visit) const {
  for (const Group& group : tables_->groups) visit(group.count ? group.name + " 1" : group.name);
}

}  // namespace etho
