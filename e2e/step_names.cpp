// What the names in a step mean, given the steps before it.
#include "e2e/step_names.hpp"

#include <algorithm>
#include <charconv>
#include <string>
#include <utility>

#include "runtime/compile/scene_linker.hpp"
#include "runtime/value/literal.hpp"

namespace etho {
namespace {

// Part of a key. It is marked by itself unless the key is written with escapes.
Name partOf(const Name& key, size_t offset, size_t length = std::string_view::npos) {
  const std::string_view text = key.text.substr(offset, length);
  const char* written = key.location.at + 1;
  const bool verbatim = !text.empty() && std::string_view(written, key.text.size()) == key.text;
  return {text, verbatim ? Location{written + offset, text.size()} : key.location};
}

InstanceFinder finderOf(const StepNames& names) {
  return [&names](const Name& name, Type type) { return names.instance(name, type); };
}

}  // namespace

std::optional<StepNames::Given> StepNames::find(std::string_view name) const {
  if (std::optional<Given> given = lookUp(*roster_, name)) return given;
  const Instance listed = scene_ != nullptr ? scene_->scene.names.find(name) : Instance();
  return listed ? std::optional(Given{scene_->behaviors[listed.behavior()].name}) : std::nullopt;
}

void StepNames::goOnWith(const Program& program) {
  program_ = &program;
  for (const auto& [rename, to] : program.saveMap.renames) {
    if (rename.kind != Rename::Kind::Behavior) continue;
    for (auto& [first, latest] : renamed_) {
      if (latest == rename.from) latest = to;
    }
    renamed_[rename.from] = to;
  }
  std::erase_if(renamed_, [&](const auto& entry) { return program.behaviorsByName.contains(entry.first); });
}

std::optional<Script::StandIn> StepNames::describe(const Name& name) const {
  const std::string text(name.text);
  if (const size_t mark = text.find('#'); mark != std::string::npos) {
    uint64_t serial = 0;
    std::from_chars(text.data() + mark + 1, text.data() + text.size(), serial);
    if (serial == 0 || serial >> Instance::kSerialBits != 0 || text.substr(mark + 1) != std::to_string(serial)) {
      reporter_.error(name.location, concat(quote(text), " is no instance"), "write a name, or a text like 'guard#7'");
      return std::nullopt;
    }
    if (!behavior(partOf(name, 0, mark))) return std::nullopt;
    return Script::StandIn{text, text.substr(0, mark), serial};
  }
  if (const std::optional<Given> given = find(text))
    return Script::StandIn{text, lookUp(renamed_, given->behavior).value_or(given->behavior)};
  reporter_.unknown(name, concat("unknown instance ", quote(text)), [&](Suggestion& suggestion) {
    scene_->scene.names.forEachName([&](std::string_view known) { suggestion.consider(known); });
    for (const auto& [known, given] : *roster_) suggestion.consider(known);
  });
  return std::nullopt;
}

std::optional<Instance> StepNames::instance(const Name& name, Type type) const {
  std::optional<Script::StandIn> standIn = program_ != nullptr ? describe(name) : std::nullopt;
  if (!standIn) return std::nullopt;
  if (type != kInstance && !trusts_ && !standIn->behavior.empty() && standIn->behavior != type.behavior()) {
    reporter_.error(name.location, concat(quote(name.text), " is no instance of ", quote(type.behavior())));
    return std::nullopt;
  }
  const auto [entry, isNew] = numbers_.try_emplace({standIn->text, standIn->behavior}, standIns_.size() + 1);
  if (isNew) standIns_.push_back(std::move(*standIn));
  return Instance({}, entry->second);
}

std::optional<BehaviorId> StepNames::behavior(const Name& name) const {
  return program_ != nullptr ? findIn(program_->behaviorsByName, name, "behavior", reporter_) : std::nullopt;
}

std::optional<EventId> StepNames::event(const Name& name) const {
  return program_ != nullptr ? findIn(program_->eventsByName, name, "event", reporter_) : std::nullopt;
}

template <class Id>
std::optional<StepNames::Target<Id>> StepNames::follow(const Name& path, std::string_view what,
                                                       Directory<Id> Behavior::*locals,
                                                       const Directory<Id>& globals) const {
  const auto target = [](Instance instance, std::optional<Id> id) {
    return id ? std::optional(Target<Id>{instance, *id}) : std::nullopt;
  };
  const size_t dot = path.text.find('.');
  if (dot == std::string_view::npos) {
    const auto hasIt = [&](const Behavior& behavior) { return (behavior.*locals).contains(path.text); };
    if (globals.contains(path.text) || std::none_of(program_->behaviors.begin(), program_->behaviors.end(), hasIt)) {
      return target({}, findIn(globals, path, concat("global ", what), reporter_));
    }
    reporter_.error(path.location,
                    concat("the ", what, " ", quote(path.text), " is local, so its path needs an instance"),
                    concat("write ", quote(concat("INSTANCE.", path.text))));
    return std::nullopt;
  }

  const std::optional<Instance> owner = instance(partOf(path, 0, dot));
  const std::string_view ofBehavior =
      owner ? std::string_view(standIns_[owner->serial() - 1].behavior) : std::string_view();
  const auto id = ofBehavior.empty() ? std::nullopt : behavior({ofBehavior, path.location});
  if (!owner || !id) return std::nullopt;
  const Name name = partOf(path, dot + 1);
  const Directory<Id>& own = program_->behaviors[*id].*locals;
  if (!own.contains(name.text) && globals.contains(name.text)) return target({}, lookUp(globals, name.text));
  return target(*owner, findIn(own, name, what, reporter_));
}

std::optional<StepNames::Target<VariableId>> StepNames::variable(const Name& path) const {
  return program_ != nullptr ? follow(path, "variable", &Behavior::variables, program_->globalVariables) : std::nullopt;
}

std::optional<StepNames::Target<MachineId>> StepNames::machine(const Name& path) const {
  return program_ != nullptr ? follow(path, "machine", &Behavior::machines, program_->globalMachines) : std::nullopt;
}

std::optional<StateId> StepNames::state(MachineId machine, const Name& name) const {
  return findState(program_->machines[machine], name, reporter_);
}

std::optional<Value> StepNames::value(VariableId variable, const Json& literal) const {
  return value(program_->variables[variable].type, literal);
}

std::optional<Value> StepNames::value(Type type, const Json& literal) const {
  return readLiteral(literal, type, reporter_, finderOf(*this));
}

std::vector<Argument> StepNames::arguments(EventId event, std::span<const Json> with) const {
  const Event& declared = program_->events[event];
  std::vector<Argument> arguments;
  for (const Json& member : with) {
    const std::optional<size_t> index = findParameter(declared, member.key(), reporter_);
    if (!index) continue;
    const Event::Parameter& parameter = declared.parameters[*index];
    std::optional<Value> value = readLiteral(member, parameter.type, reporter_, finderOf(*this));
    if (value) arguments.push_back({parameter.name, std::move(*value)});
  }
  return arguments;
}

std::vector<Argument> StepNames::arguments(BehaviorId behavior, std::span<const Json> with) const {
  std::vector<Argument> arguments;
  for (Assignment& assignment : readAssignments(*program_, behavior, with, finderOf(*this), reporter_)) {
    arguments.push_back({program_->variables[assignment.variable].name, std::move(assignment.value)});
  }
  return arguments;
}

// A slot may share the roster.
Directory<StepNames::Given>& StepNames::ownRoster() {
  if (roster_.use_count() > 1) roster_ = std::make_shared<Directory<Given>>(*roster_);
  return *roster_;
}

void StepNames::give(const Name& name, std::optional<BehaviorId> behavior) {
  if (const std::optional<Given> holder = find(name.text); holder && !holder->released && !trusts_) {
    reporter_.error(name.location, concat("there is already an instance named ", quote(name.text)),
                    "choose another name, or destroy that instance in an earlier step");
    return;
  }
  ownRoster()[std::string(name.text)] = {behavior ? program_->behaviors[*behavior].name : ""};
}

void StepNames::release(Instance standIn) {
  if (!standIn) return;
  const Script::StandIn& named = standIns_[standIn.serial() - 1];
  if (named.serial == 0) ownRoster()[named.text] = {named.behavior, true};
}

void StepNames::learnFrom(const World& world) {
  trust();
  for (const Instance instance : world.instances()) {
    const std::string text = world.toText(instance);
    if (world.find(text) == instance) ownRoster()[text] = {program_->behaviors[instance.behavior()].name};
  }
}

}  // namespace etho
