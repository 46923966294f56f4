#include "runtime/save/restoring.hpp"
#include <charconv>

namespace etho {
namespace {

constexpr int64_t kFreeWork = 200'000'000;

// Takes the text up to the next separator off the front.
std::string_view takeWord(std::string_view& text, char separator = '.') {
  const std::string_view word = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(word.size() + 1, text.size()));
  return word;
}

}  // namespace

std::vector<RestoreReport::Entry> Findings::entries() const {
  std::vector<RestoreReport::Entry> all;
  for (const auto& [key, count] : counts_) {
    if (count > 0) all.push_back({!std::get<0>(key), std::get<1>(key), std::get<2>(key), count});
  }
  return all;
}

std::string_view renamed(const Program& program, Rename::Kind kind, std::string_view owner, std::string_view name) {
  const std::map<Rename, std::string>& renames = program.saveMap.renames;
  const auto found = renames.empty() ? renames.end() : renames.find({kind, std::string(owner), std::string(name)});
  return found != renames.end() ? std::string_view(found->second) : name;
}

std::optional<BehaviorId> behaviorCalled(const Program& program, std::string_view name) {
  return lookUp(program.behaviorsByName, renamed(program, Rename::Kind::Behavior, "", name));
}

Restoring::Restoring(Store& into, const Document& document)
    : store(into),
      program(into.program),
      root(document.root()),
      workLeft_(kFreeWork + static_cast<int64_t>(document.weight())) {}

Instance Restoring::instance(Part text) const {
  if (text.isNull()) return {};
  const std::string_view written = text.text();
  const size_t mark = std::min(written.rfind('#'), written.size());
  const std::string_view digits = written.substr(std::min(mark + 1, written.size()));
  uint64_t serial = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), serial);
  if (error != std::errc() || end != digits.data() + digits.size() || serial >> Instance::kSerialBits != 0)
    text.fail(R"(expected an instance, as "guard#7")");
  const std::optional<BehaviorId> behavior = behaviorCalled(program, written.substr(0, mark));
  return behavior ? Instance(*behavior, serial) : Instance();
}

Row Restoring::row(Part text) const {
  const Instance wanted = instance(text);
  const Row found = store.find(wanted);
  if (text.isNull() || (wanted && !found)) text.fail("the save has no such instance");
  return found;
}

const Machine* Restoring::machine(BehaviorId behavior, std::string_view name) const {
  const Behavior& owner = program.behaviors[behavior];
  std::optional<MachineId> id = lookUp(owner.machines, renamed(program, Rename::Kind::Machine, owner.name, name));
  if (!id) id = lookUp(program.globalMachines, renamed(program, Rename::Kind::Machine, "", name));
  return id ? &program.machines[*id] : nullptr;
}

std::string_view Restoring::ownerOf(const Machine& machine) const {
  return machine.scope == Machine::Scope::Global ? std::string_view() : program.behaviors[machine.owner].name;
}

std::optional<StateId> Restoring::state(const Machine& machine, std::string_view name) const {
  const std::optional<StateId> found = machine.tree->find(name);
  return found ? found
               : machine.tree->find(
                     renamed(program, Rename::Kind::State, concat(ownerOf(machine), ".", machine.name), name));
}

std::string Restoring::node(BehaviorId behavior, std::string_view id) const {
  const std::string& owner = program.behaviors[behavior].name;
  std::string_view rest = id;
  const std::string_view first = takeWord(rest);
  if (rest.empty()) return std::string(renamed(program, Rename::Kind::Node, owner, id));
  if (rest.find('.') == std::string_view::npos) {
    const std::string inFunction = concat(renamed(program, Rename::Kind::Function, owner, first), ".", rest);
    return std::string(renamed(program, Rename::Kind::Node, owner,
                               renamed(program, Rename::Kind::Node, owner, id) != id ? id : inFunction));
  }

  const Machine* ruled = machine(behavior, takeWord(rest));
  if (ruled == nullptr) return std::string(id);
  const auto nameNow = [&](std::string_view name) {
    const std::optional<StateId> found = state(*ruled, name);
    return found ? (*ruled->tree)[*found].name : std::string(name);
  };
  const std::string to = nameNow(takeWord(rest));
  std::set<std::string> from;
  for (std::string_view states = takeWord(rest); !states.empty();) from.insert(nameNow(takeWord(states, '+')));
  return savedRuleName(ruled->name, to, from, rest);
}

bool Restoring::isSameNodeType(std::string_view saved, std::string_view now) const {
  return renamed(program, Rename::Kind::Call, now, saved) == now;
}

std::string Restoring::subjectOf(const Machine& machine) const {
  return concat(ownerOf(machine), ownerOf(machine).empty() ? "" : ".", machine.name);
}

void Restoring::spend(size_t work) {
  if ((workLeft_ -= static_cast<int64_t>(work)) < 0)
    throw Fault(ErrorCode::BadSave, "fitting the save to the graphs takes work out of all proportion to its size");
}

}  // namespace etho
