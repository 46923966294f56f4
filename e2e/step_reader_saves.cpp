// Reads the steps that keep a world, or put another in its place.
#include <algorithm>
#include <utility>

#include "e2e/step_reader.hpp"

namespace etho {
namespace {

// Each parses the scenario again and keeps a library, so their number bounds the time that a load takes.
constexpr size_t kMostReloads = 100;

// An object as it is written in its file.
std::string_view writtenText(const Json& object, const Source& source) {
  const std::string_view rest = std::string_view(source.text).substr(object.location().at - source.text.data());
  size_t end = 1;
  for (int depth = 1; depth > 0; end += rest[end] == '"' ? tokenLength(rest.substr(end)) : 1) {
    if (rest[end] == '{') ++depth;
    if (rest[end] == '}') --depth;
  }
  return rest.substr(0, end);
}

// Gives the scenario as it was read, even if its file has changed since.
class SameScenario final : public Resolver {
 public:
  SameScenario(const Source& scenario, const Resolver& rest) : scenario_(scenario), rest_(rest) {}

  Result<std::string, std::string> read(const std::string& path) const override {
    return path == scenario_.path ? scenario_.text : rest_.read(path);
  }
  std::string identify(const std::string& path) const override { return rest_.identify(path); }

 private:
  const Source& scenario_;
  const Resolver& rest_;
};

}  // namespace

const StepReader::Kept* StepReader::findKept(const Json& name, std::string_view what) {
  if (const auto found = kept_.find(name.text()); found != kept_.end()) return &found->second;
  reporter_.unknown(name.name(), concat("no earlier step has made the ", what, " ", quote(name.text())),
                    [&](Suggestion& suggestion) {
                      for (const auto& [known, kept] : kept_) suggestion.consider(known);
                    });
  return nullptr;
}

void StepReader::readSave(const Fields& fields, const Json& value, std::string_view key) {
  const Json* format = fields.optional("format", Kind::Text);
  const bool isCbor = format != nullptr && expectOneOf(*format, "format", {"json", "cbor"}) && format->text() == "cbor";
  if (fields.optional(key, Kind::Text) == nullptr) return;
  const auto [entry, isNew] = kept_.try_emplace(std::string(value.text()));
  Kept& kept = entry->second;
  kept = {isNew ? slots_++ : kept.slot, key == "snapshot", names_.roster(), era_};
  add(value, kept.isSnapshot ? WorldCall(SnapshotStep{kept.slot})
                             : WorldCall(SaveStep{kept.slot, isCbor ? SaveFormat::Cbor : SaveFormat::Json}));
}

void StepReader::readLoad(const Fields& fields, const Json& value, std::string_view key) {
  LoadStep step;
  step.acceptsLosses = fields.flag("accept_losses");
  if (const Json* code = fields.optional("refused", Kind::Text)) {
    expectOneOf(*code, "refusal",
                {name(ErrorCode::BadSave), name(ErrorCode::SaveTooNew), name(ErrorCode::WouldLoseData)});
    step.refusal = code->text();
  }
  if (key == "load_file") {
    if (fields.optional(key, Kind::Text) != nullptr) step.save = readSaveFile(value);
  } else if (value.is(Kind::Object)) {
    step.save = std::make_shared<const std::string>(writtenText(value, scenario_));
  } else if (!value.is(Kind::Text)) {
    reporter_.error(value.location(), "'load' must be the name of a save, or a save written in place");
  } else if (const Kept* kept = findKept(value, "save")) {
    if (kept->isSnapshot)
      reporter_.error(value.location(), concat(quote(value.text()), " is a snapshot"), "use 'rollback'");
    if (!step.refusal) names_.goBackTo(kept->roster);
    step.slot = kept->slot;
  }
  if (!step.refusal) ++era_;
  if (!step.refusal && step.save) learnNamesIn(*step.save);
  add(value, WorldCall(std::move(step)));
}

SaveBytes StepReader::readSaveFile(const Json& written) {
  const std::string path = relativeTo(scenario_.path, written.text());
  const auto read = [&]() -> Result<SaveBytes, std::string> {
    Result<std::string, std::string> bytes = readWithinLimit(path, *options_.resolver);
    if (!bytes) return Failure{bytes.error()};
    return std::make_shared<const std::string>(std::move(*bytes));
  };
  const std::string file = options_.resolver->identify(path);
  if (!saveFiles_.contains(file)) saveFiles_.emplace(file, read());
  const Result<SaveBytes, std::string>& save = saveFiles_.at(file);
  if (save) return *save;
  reporter_.error(written.location(), concat("cannot load '", printable(path), "': ", save.error()));
  return {};
}

// A save that does not load teaches nothing, and fails when its step is run.
void StepReader::learnNamesIn(const std::string& save) {
  if (!library_) return;
  WorldOptions options;
  options.intercept = [](const HostCall& call) {
    call.clearOutputs();
    return true;
  };
  options.interceptCancel = [](Token /*token*/) { return true; };
  World world(*library_, options);
  if (world.load(save, [](const RestoreReport& /*report*/) { return true; }) || world.error() != nullptr)
    names_.learnFrom(world);
}

void StepReader::readReload(const Fields& fields, const Json& value, std::string_view key) {
  const Json* code = fields.optional("refused", Kind::Text);
  if (code != nullptr) expectOneOf(*code, "refusal", {kInvalid});
  if (fields.optional(key, Kind::Array) == nullptr || !library_) return;
  if (++reloads_ > kMostReloads)
    return reporter_.error(value.key().location, concat("a scenario may reload ", kMostReloads, " times at most"));

  // The scene is read anew with these graphs in it, so that errors point into the scenario.
  Reporter reporter;
  const SameScenario files(scenario_, *options_.resolver);
  ReloadStep step;
  step.project =
      std::make_shared<const Project>(readProject(scenario_.path, files, reporter, [&](SceneDocument& scene) {
        const std::span<const Json> members = scene.steps->items()[stepNumber_].items();
        const auto isUses = [&](const Json& member) { return member.key().text == value.key().text; };
        scene.usesAsWritten = std::find_if(members.begin(), members.end(), isUses)->items();
        scene.instances.clear();
      }));
  step.library = Library::compile(*step.project, nodes_, options_, reporter);
  step.expectsErrors = code != nullptr;
  if (step.library && !step.expectsErrors) {
    library_ = step.library;
    names_.goOnWith(library_->program());
    ++era_;
  } else if (!step.expectsErrors) {
    reloadErrors_ = reporter.diagnostics();
    library_.reset();
    names_.giveUp();
  }
  add(value, WorldCall(std::move(step)));
}

void StepReader::readRollback(const Fields& fields, const Json& value, std::string_view key) {
  const Kept* kept = fields.optional(key, Kind::Text) != nullptr ? findKept(value, "snapshot") : nullptr;
  if (kept == nullptr) return;
  if (!kept->isSnapshot) {
    reporter_.error(value.location(), concat(quote(value.text()), " is a save"), "use 'load'");
  } else if (kept->era != era_) {
    reporter_.error(value.location(),
                    concat("the snapshot ", quote(value.text()), " is from before a load or a reload"),
                    "use 'save' and 'load'");
  }
  names_.goBackTo(kept->roster);
  add(value, WorldCall(RollbackStep{kept->slot}));
}

}  // namespace etho
