// The files of a run, and what an edit changes in them.
#include "tools/debug/sources.hpp"

#include <algorithm>

#include "schema/json.hpp"
#include "schema/reporter.hpp"

namespace etho::tools {
namespace {

bool isSame(const Json& a, const Json& b, bool isRoot);

bool haveSameItems(const Json& a, const Json& b, bool isRoot) {
  const auto itemsOf = [isRoot](const Json& json) {
    std::vector<const Json*> items;
    for (const Json& item : json.items()) {
      if (!isRoot || item.key().text != "editor") items.push_back(&item);
    }
    return items;
  };
  return std::ranges::equal(itemsOf(a), itemsOf(b), [](const Json* one, const Json* other) {
    return one->key().text == other->key().text && isSame(*one, *other, false);
  });
}

// Recurses no deeper than kDeepestNesting.
bool isSame(const Json& a, const Json& b, bool isRoot) {
  if (a.kind() != b.kind()) return false;
  switch (a.kind()) {
    case Json::Kind::Bool: return a.boolean() == b.boolean();
    case Json::Kind::Int: return a.wholeNumber() == b.wholeNumber();
    case Json::Kind::Float: return toSlot(a.number()) == toSlot(b.number());
    case Json::Kind::Text: return a.text() == b.text();
    default: return haveSameItems(a, b, isRoot);
  }
}

bool saysTheSame(const Source& source, const std::string& text) {
  if (source.text == text) return true;
  Reporter reporter;
  const JsonFile before(source, reporter);
  const JsonFile after({source.path, text}, reporter);
  return reporter.count() == 0 && isSame(*before.root(), *after.root(), true);
}

// `keeps` says whether what an id stands for is still alike.
template <class Id>
std::optional<std::string> firstChanged(std::string_view what, const Directory<Id>& before, const Directory<Id>& after,
                                        auto keeps) {
  for (const auto& [name, id] : before) {
    if (lookUp(after, name) != id || !keeps(id)) return concat("the ", what, " ", quote(name));
  }
  return std::nullopt;
}

}  // namespace

LaidOver::LaidOver(const Resolver& below, const Texts& texts) : below_(below) {
  for (const auto& [path, text] : texts) texts_[below.identify(path)] = text;
}

Result<std::string, std::string> LaidOver::read(const std::string& path) const {
  const auto found = texts_.find(identify(path));
  if (found != texts_.end()) return found->second;
  return below_.read(path);
}

Texts textsOf(const Program& program) {
  Texts texts;
  for (const Source& source : program.sources) texts[source.path] = source.text;
  return texts;
}

std::optional<std::string> firstEdited(const Program& program, const Resolver& files) {
  for (const Source& source : program.sources) {
    const Result<std::string, std::string> text = files.read(source.path);
    if (!text || !saysTheSame(source, *text)) return source.path;
  }
  return std::nullopt;
}

std::optional<std::string> firstChangedHandle(const Program& before, const Program& after) {
  const auto keepsType = [&](VariableId id) {
    return before.variables[id].type.name() == after.variables[id].type.name();
  };
  const auto keepsStates = [&](MachineId id) {
    const StateTree& tree = *before.machines[id].tree;
    for (StateId state = kNoState + 1; state < tree.size(); ++state) {
      if (after.machines[id].tree->find(tree[state].name) != state) return false;
    }
    return true;
  };
  const auto keepsSignature = [&](EventId id) {
    return std::ranges::equal(before.events[id].parameters, after.events[id].parameters,
                              [](const Event::Parameter& a, const Event::Parameter& b) {
                                return a.name == b.name && a.position == b.position && a.type.name() == b.type.name();
                              });
  };
  auto changed = firstChanged("behavior", before.behaviorsByName, after.behaviorsByName, [](auto) { return true; });
  if (!changed) changed = firstChanged("event", before.eventsByName, after.eventsByName, keepsSignature);
  if (!changed) changed = firstChanged("variable", before.globalVariables, after.globalVariables, keepsType);
  if (!changed) changed = firstChanged("machine", before.globalMachines, after.globalMachines, keepsStates);
  for (const auto& [name, id] : before.behaviorsByName) {
    if (!changed)
      changed = firstChanged("variable", before.behaviors[id].variables, after.behaviors[id].variables, keepsType);
    if (!changed)
      changed = firstChanged("machine", before.behaviors[id].machines, after.behaviors[id].machines, keepsStates);
  }
  return changed;
}

}  // namespace etho::tools
