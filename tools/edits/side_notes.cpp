#include "tools/edits/side_notes.hpp"

#include <algorithm>
#include <cmath>
#include <unordered_map>
#include <unordered_set>

#include "schema/names.hpp"

namespace etho::tools {
namespace {

using NameSet = std::unordered_set<std::string>;

int64_t coordinateOf(const SourceValue& number) {
  constexpr double kFarthest = 1e9;
  return std::llround(std::clamp(readFloat(number.token.written).value_or(0), -kFarthest, kFarthest));
}

// Running ignores `editor`, so whatever else stands there is no error that the author could be asked to mend.
SourceValue& objectAt(SourceValue& parent, std::string_view name) {
  return parent[name].isObject() ? *parent.find(name) : parent.set(name, SourceValue::object());
}

NameSet namesOf(std::span<const SourceValue> members) {
  NameSet names;
  for (const SourceValue& member : members) names.insert(member.name());
  return names;
}

void keepValid(SourceValue& parent, std::string_view group, const NameSet& present) {
  if (!parent[group].isObject()) return;
  std::erase_if(parent.find(group)->items, [&](const SourceValue& entry) {
    return entry.isText() && (present.contains(entry.name()) || !present.contains(entry.text()));
  });
}

}  // namespace

Position Position::of(const SourceValue& x, const SourceValue& y) { return {coordinateOf(x), coordinateOf(y)}; }

SourceValue Position::toPair() const {
  SourceValue pair = SourceValue::array();
  pair.items = {SourceValue::plain(concat(x)), SourceValue::plain(concat(y))};
  return pair;
}

std::vector<Placed> positionsIn(const SourceValue& file, std::string_view graph) {
  std::vector<Placed> placed;
  for (const SourceValue& pair : file["editor"]["positions"][graph].items) {
    if (pair.items.size() == 2) placed.push_back({pair.name(), Position::of(pair.items[0], pair.items[1])});
  }
  return placed;
}

void place(SourceValue& file, const std::string& graph, const std::vector<Placed>& nodes) {
  if (nodes.empty()) return;
  std::vector<SourceValue>& pairs = objectAt(objectAt(objectAt(file, "editor"), "positions"), graph).items;
  std::unordered_map<std::string, size_t> indexes;
  for (const SourceValue& pair : pairs) indexes.emplace(pair.name(), &pair - pairs.data());
  const size_t before = pairs.size();
  for (const auto& [node, position] : nodes) {
    const auto [entry, isNew] = indexes.try_emplace(node, pairs.size());
    if (isNew) pairs.emplace_back().key = Token::ofText(node);
    pairs[entry->second].assign(position.toPair());
  }
  if (pairs.size() == before) return;

  std::unordered_map<std::string, size_t> ranks;  // Rules have none, and come first.
  for (const SourceValue& node : GraphSource::find(file, graph).holder().membersOf("nodes"))
    ranks.emplace(node.name(), ranks.size() + 1);
  std::ranges::stable_sort(pairs, {}, [&](const SourceValue& pair) { return ranks[pair.name()]; });
}

void renamePositions(SourceValue& file, std::string_view graph,
                     const std::function<std::string(const std::string&)>& follow) {
  if (!file["editor"]["positions"][graph].isObject()) return;
  SourceValue& graphs = *file.find("editor")->find("positions");
  std::vector<SourceValue>& pairs = graphs.find(graph)->items;
  NameSet taken;  // A position that was left behind by hand must not stand beside the one that takes its name.
  std::vector<std::string> ids;
  for (const SourceValue& pair : pairs) {
    if (ids.emplace_back(follow(pair.name())) != pair.name()) taken.insert(ids.back());
  }
  for (size_t i = 0; i < pairs.size(); ++i) {
    const bool stays = ids[i] == pairs[i].name();
    if (ids[i].empty() || (stays && taken.contains(ids[i]))) pairs[i].kind = SourceValue::Kind::Dropped;
    if (!stays) pairs[i].key = Token::ofText(ids[i]);
  }
  std::erase_if(pairs, [](const SourceValue& pair) { return pair.isDropped(); });
  graphs.eraseIfEmpty(graph);
  file.find("editor")->eraseIfEmpty("positions");
  file.eraseIfEmpty("editor");
}

void recordRename(SourceValue& behavior, std::string_view group, const std::string& from, const std::string& to,
                  std::string_view machine) {
  SourceValue& renamed = behavior.ensure("renamed", SourceValue::object(), kBehaviorKeys);
  SourceValue* entries = &renamed.ensure(group, SourceValue::object());
  if (!machine.empty()) entries = &entries->ensure(machine, SourceValue::object());
  for (SourceValue& entry : entries->items) {
    if (entry.text() == from) entry.token = Token::ofText(to);
  }
  entries->set(from, SourceValue::ofText(to));
  for (SourceValue& states : renamed.membersOf("states")) {
    if (group == "machines" && states.name() == from) states.key = Token::ofText(to);
  }
  tidyRenames(behavior);
}

void tidyRenames(SourceValue& behavior) {
  if (!behavior["renamed"].isObject()) return;
  SourceValue& renamed = *behavior.find("renamed");
  NameSet nodes;
  for (const GraphSource& graph : graphsOf(behavior)) {
    for (const SourceValue& node : graph.holder().membersOf("nodes"))
      nodes.insert(nodeName(graph.functionName(), node.name()));
  }
  keepValid(renamed, "nodes", nodes);
  for (const char* group : {"variables", "machines"}) keepValid(renamed, group, namesOf(behavior.membersOf(group)));
  if (renamed["states"].isObject()) {
    SourceValue& states = *renamed.find("states");
    for (const std::string& name : namesOf(states.items)) {
      NameSet present;
      if (behavior["machines"][name].isObject()) {
        for (const StateSource& state : statesIn(*behavior.find("machines")->find(name)))
          present.insert(state.name().text);
      }
      keepValid(states, name, present);
      states.eraseIfEmpty(name);
    }
  }
  for (const char* group : {"nodes", "variables", "machines", "states"}) renamed.eraseIfEmpty(group);
  behavior.eraseIfEmpty("renamed");
}

}  // namespace etho::tools
