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
  (count ? counted_ : singles_)[name] = groups_.size();
  groups_.push_back({name, first, count});
}

std::optional<std::string> InstanceNames::clash(const std::string& name, std::optional<uint64_t> count) const {
  if (!count) return find(name) ? std::optional(name) : std::nullopt;
  if (*count > 0 && counted_.contains(name)) return name + " 1";
  const auto end = singles_.lower_bound(name + " :");  // ':' follows the digits.
  for (auto single = singles_.lower_bound(name + " 1"); single != end; ++single) {
    const Numbered split = splitNumber(single->first);
    if (split.group == name && split.number != 0 && split.number <= *count) return single->first;
  }
  return std::nullopt;
}

Instance InstanceNames::find(std::string_view name) const {
  if (const auto single = singles_.find(name); single != singles_.end()) return groups_[single->second].first;
  const Numbered split = splitNumber(name);
  const auto counted = counted_.find(split.group);
  if (split.number == 0 || counted == counted_.end()) return {};
  const Group& group = groups_[counted->second];
  return split.number <= group.count ? Instance(group.first.behavior(), group.first.serial() + split.number - 1)
                                     : Instance();
}

std::string InstanceNames::textOf(Instance instance) const {
  if (!instance) return "none";
  const auto later = std::partition_point(
      groups_.begin(), groups_.end(), [&](const Group& group) { return group.first.serial() <= instance.serial(); });
  if (later != groups_.begin()) {
    const Group& group = later[-1];
    const uint64_t number = instance.serial() - group.first.serial() + 1;
    if (number <= group.count.value_or(1)) return group.count ? concat(group.name, " ", number) : group.name;
  }
  const auto behavior = static_cast<size_t>(instance.behavior());
  return concat(behavior < behaviors_.size() ? behaviors_[behavior] : "", "#", instance.serial());
}

void InstanceNames::forEachName(const std::function<void(std::string_view)>& visit) const {
  for (const Group& group : groups_) visit(group.count ? group.name + " 1" : group.name);
}

}  // namespace etho
