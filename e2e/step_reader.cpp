// Reads a scenario's `steps`: one row of a table, and one function, for each kind.
#include "e2e/step_reader.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "e2e/host_steps.hpp"
#include "e2e/step_names.hpp"
#include "schema/fields.hpp"

namespace etho {
namespace {

using Kind = Json::Kind;

class StepReader {
 public:
  StepReader(const Registry& nodes, const Program* program, Reporter& reporter)
      : dt_(program != nullptr ? std::optional(program->scene.dt) : std::nullopt),
        names_(program, reporter),
        host_(nodes, names_, reporter),
        reporter_(reporter) {}

  Script read(const Json& steps) {
    for (const Json& step : steps.items()) readStep(step);
    return {std::move(steps_), names_.instances()};
  }

 private:
  struct Form {
    std::string_view key() const { return keys[0]; }

    std::vector<std::string_view> keys;  // The one that names the kind, and those that may go with it.
    void (StepReader::*read)(const Fields& fields, const Json& value, std::string_view key);
  };

  static const std::vector<Form>& forms() {
    static const std::vector<Form> kForms = {
        {{"tick", "dt"}, &StepReader::readTick},
        {{"fixed_tick", "dt"}, &StepReader::readTick},
        {{"wait"}, &StepReader::readWait},
        {{"key"}, &StepReader::readKey},
        {{"key_down"}, &StepReader::readKey},
        {{"key_up"}, &StepReader::readKey},
        {{"action"}, &StepReader::readAction},
        {{"action_down"}, &StepReader::readAction},
        {{"action_up"}, &StepReader::readAction},
        {{"axis"}, &StepReader::readAxis},
        {{"clock", "scale", "paused"}, &StepReader::readClock},
        {{"time_scale", "seconds"}, &StepReader::readTimeScale},
        {{"collide"}, &StepReader::readCollision},
        {{"separate"}, &StepReader::readCollision},
        {{"send", "to", "with"}, &StepReader::readSend},
        {{"spawn", "name", "with"}, &StepReader::readSpawn},
        {{"destroy"}, &StepReader::readDestroy},
        {{"set"}, &StepReader::readSet},
        {{"set_state"}, &StepReader::readSetState},
        {{"resume"}, &StepReader::readResume},
        {{"mock", "result", "for", "when", "fail", "times"}, &StepReader::readMock},
        {{"finish", "result", "for", "late"}, &StepReader::readFinish},
        {{"expect"}, &StepReader::readExpect},
    };
    return kForms;
  }

  static const Form* formOf(std::string_view key) {
    const auto found =
        std::find_if(forms().begin(), forms().end(), [&](const Form& form) { return form.key() == key; });
    return found != forms().end() ? &*found : nullptr;
  }

  // The form that a step has or, if its key is mistyped, was meant to have.
  const Form* chooseForm(const Json& step) {
    const Form* chosen = nullptr;
    for (const Json& member : step.items()) {
      const Form* form = formOf(member.key().text);
      if (form != nullptr && chosen != nullptr) {
        reporter_.error(
            step.location(),
            concat("a step does one thing, but this has ", quote(chosen->key()), " and ", quote(form->key())),
            "make two steps of it");
        return nullptr;
      }
      if (form != nullptr) chosen = form;
    }
    for (auto member = step.items().begin(); chosen == nullptr && member != step.items().end(); ++member) {
      Suggestion suggestion(member->key().text);
      for (const Form& form : forms()) suggestion.consider(form.key());
      chosen = formOf(suggestion.best());
    }
    if (chosen == nullptr) {
      std::string keys;
      for (const Form& form : forms()) keys += concat(keys.empty() ? "" : ", ", form.key());
      reporter_.error(step.location(), "unknown kind of step", concat("a step has one of the keys ", keys));
    }
    return chosen;
  }

  void readStep(const Json& step) {
    errorsBeforeStep_ = reporter_.count();
    const Form* form = expectKind(step, Kind::Object, "a step", reporter_) ? chooseForm(step) : nullptr;
    if (form == nullptr) return;
    const Fields fields(step, "this step", form->keys, reporter_);
    if (const Json* value = fields.optional(form->key())) (this->*form->read)(fields, *value, form->key());
  }

  void readTick(const Fields& fields, const Json& value, std::string_view key) {
    const int64_t count = fields.wholeNumber(key, 0, kMostTicks).value_or(0);
    const std::optional<double> dt = fields.number("dt");
    if (dt && (*dt < 0 || !std::isfinite(*dt))) {
      reporter_.error(fields.optional("dt")->location(), "'dt' must be a number of seconds, 0 or more");
    }
    add(value, WorldCall(TickStep{count, dt.value_or(dt_.value_or(0)), key == "fixed_tick"}));
  }

  void readWait(const Fields& fields, const Json& value, std::string_view key) {
    const std::optional<double> seconds = fields.number(key);
    if (!seconds || !dt_) return;
    const Time duration = toDuration(*seconds);
    const Time tick = toDuration(*dt_);  // Above 0, or the scene would not have loaded.
    const int64_t count = duration / tick + (duration % tick != 0 ? 1 : 0);
    if (count > kMostTicks || duration == kNever) {
      reporter_.error(value.location(), concat("this wait is too long: a step may take ", kMostTicks, " ticks at most"),
                      R"(use "tick" with a larger "dt")");
    }
    add(value, WorldCall(TickStep{count, *dt_, false}));
  }

  void readKey(const Fields& fields, const Json& value, std::string_view key) {
    if (fields.optional(key, Kind::Text) == nullptr) return;
    if (key != "key_up") add(value, WorldCall(KeyStep{std::string(value.text()), true}));
    if (key != "key_down") add(value, WorldCall(KeyStep{std::string(value.text()), false}));
  }

  void readAction(const Fields& fields, const Json& value, std::string_view key) {
    if (fields.optional(key, Kind::Text) == nullptr || !names_.has(&Program::actionsByName, value.name(), "action"))
      return;
    if (key != "action_up") add(value, WorldCall(ActionStep{std::string(value.text()), true}));
    if (key != "action_down") add(value, WorldCall(ActionStep{std::string(value.text()), false}));
  }

  void readAxis(const Fields& fields, const Json& /*value*/, std::string_view key) {
    for (const Json& member : fields.items(key, Kind::Object)) {
      if (names_.has(&Program::axesByName, member.key(), "axis") &&
          expectKind(member, Kind::Float, "an axis", reporter_))
        add(member, WorldCall(AxisStep{std::string(member.key().text), member.number()}));
    }
  }

  bool expectScale(const Json& scale) {
    if (!expectKind(scale, Kind::Float, "a scale", reporter_)) return false;
    if (!isTimeScale(scale.number())) reporter_.error(scale.location(), std::string(kTimeScaleRule));
    return isTimeScale(scale.number());
  }

  void readClock(const Fields& fields, const Json& value, std::string_view key) {
    if (fields.optional(key, Kind::Text) == nullptr || !names_.has(&Program::clocksByName, value.name(), "clock"))
      return;
    if (value.text() == "real") reporter_.error(value.location(), std::string(kRealClockRule));
    if (const Json* scale = fields.optional("scale"); scale != nullptr && scale->isNumber()) expectScale(*scale);
    const bool pauses = fields.optional("paused") != nullptr;
    if (!pauses && fields.optional("scale") == nullptr)
      reporter_.error(value.key().location, "this step needs 'scale' or 'paused'");
    add(value, WorldCall(ClockStep{std::string(value.text()), fields.number("scale"),
                                   pauses ? std::optional(fields.flag("paused")) : std::nullopt}));
  }

  void readTimeScale(const Fields& fields, const Json& /*value*/, std::string_view key) {
    const double seconds = fields.number("seconds").value_or(std::numeric_limits<double>::infinity());
    for (const Json& member : fields.items(key, Kind::Object)) {
      const std::optional<Instance> instance = names_.instance(member.key());
      if (expectScale(member) && instance) add(member, WorldCall(TimeScaleStep{*instance, member.number(), seconds}));
    }
  }

  void readCollision(const Fields& /*fields*/, const Json& value, std::string_view key) {
    if (!value.is(Kind::Array) || value.items().size() != 2) {
      reporter_.error(value.location(), concat(quote(key), " must be a list of two instances' names"));
      return;
    }
    add(value,
        WorldCall(CollisionStep{readInstance(value.items()[0]), readInstance(value.items()[1]), key == "collide"}));
  }

  void readSend(const Fields& fields, const Json& value, std::string_view key) {
    const auto event = fields.optional(key, Kind::Text) != nullptr ? names_.event(value.name()) : std::nullopt;
    const Json* to = fields.optional("to");
    const auto receiver = to != nullptr ? std::optional(readInstance(*to)) : std::nullopt;
    const auto with = fields.items("with", Kind::Object);
    if (event) add(value, WorldCall(SendStep{*event, receiver, names_.arguments(*event, with)}));
  }

  void readSpawn(const Fields& fields, const Json& value, std::string_view key) {
    const auto behavior = fields.optional(key, Kind::Text) != nullptr ? names_.behavior(value.name()) : std::nullopt;
    const Json* name = fields.optional("name", Kind::Text);
    const auto with = fields.items("with", Kind::Object);
    if (behavior) {
      const std::string given(name != nullptr ? name->text() : "");
      add(value, WorldCall(SpawnStep{*behavior, given, names_.arguments(*behavior, with)}));
    }
    if (name == nullptr) return;
    expectName(name->name(), "an instance", reporter_);
    names_.give(name->name(), behavior);
  }

  void readDestroy(const Fields& /*fields*/, const Json& value, std::string_view /*key*/) {
    const Instance instance = readInstance(value);
    names_.release(instance);
    add(value, WorldCall(DestroyStep{instance}));
  }

  void readSet(const Fields& fields, const Json& /*value*/, std::string_view key) {
    for (const Json& member : fields.items(key, Kind::Object)) {
      VariableCheck path = readVariable(member);
      add(member, WorldCall(SetStep{path.instance, path.variable, std::move(path.value)}));
    }
  }

  void readSetState(const Fields& fields, const Json& /*value*/, std::string_view key) {
    for (const Json& member : fields.items(key, Kind::Object)) {
      const auto target = names_.machine(member.key());
      if (!expectKind(member, Kind::Text, "a state", reporter_) || !target) continue;
      const StateId state = names_.state(target->id, member.name()).value_or(kNoState);
      add(member, WorldCall(SetStateStep{target->instance, target->id, state}));
    }
  }

  void readResume(const Fields& /*fields*/, const Json& value, std::string_view /*key*/) {
    add(value, WorldCall(ResumeStep{readInstance(value)}));
  }

  void readMock(const Fields& fields, const Json& value, std::string_view /*key*/) {
    if (std::optional<MockStep> mock = host_.mock(fields, value)) add(value, WorldCall(std::move(*mock)));
  }

  void readFinish(const Fields& fields, const Json& value, std::string_view /*key*/) {
    if (std::optional<FinishStep> finish = host_.finish(fields, value)) add(value, WorldCall(std::move(*finish)));
  }

  void readExpect(const Fields& /*fields*/, const Json& value, std::string_view /*key*/) {
    const Fields fields(value, "'expect'",
                        {"log", "states", "variables", "calls", "cancelled", "suspended", "error", "error_node"},
                        reporter_);
    const size_t first = steps_.size();
    readErrorCheck(fields);
    readLogCheck(fields);
    const auto states = fields.items("states", Kind::Object);
    const auto variables = fields.items("variables", Kind::Object);

    // A step that is itself malformed must not pass by expecting the scene to be invalid.
    if (reporter_.count() != errorsBeforeStep_) steps_.resize(first);

    for (const Json& member : states) add(member, Expectation(readStateCheck(member)));
    for (const Json& member : variables) add(member, Expectation(readVariable(member)));
    if (const Json* calls = fields.optional("calls", Kind::Array)) add(*calls, Expectation(host_.calls(*calls, false)));
    if (const Json* calls = fields.optional("cancelled", Kind::Array))
      add(*calls, Expectation(host_.calls(*calls, true)));
    if (const Json* codes = fields.optional("suspended", Kind::Object)) add(*codes, Expectation(readSuspended(*codes)));
  }

  SuspendedCheck readSuspended(const Json& codes) {
    SuspendedCheck check;
    for (const Json& code : codes.items()) {
      const bool hasName = code.key().text.find('#') == std::string_view::npos;
      if (hasName) names_.instance(code.key());
      if (!expectKind(code, Kind::Text, "an error code", reporter_)) continue;
      expectErrorCode(code);
      check.codes.emplace(code.key().text, code.text());
    }
    return check;
  }

  void expectErrorCode(const Json& code) {
    const std::vector<std::string_view> codes = expectableErrors();
    if (std::find(codes.begin(), codes.end(), code.text()) != codes.end()) return;
    reporter_.unknown(code.name(), concat("unknown error code ", quote(code.text())), [&](Suggestion& suggestion) {
      for (const std::string_view known : codes) suggestion.consider(known);
    });
  }

  void readErrorCheck(const Fields& fields) {
    const Json* code = fields.optional("error", Kind::Text);
    const Json* node = fields.optional("error_node", Kind::Text);
    if (node != nullptr && fields.optional("error") == nullptr) {
      reporter_.error(node->key().location, "'error_node' needs an 'error' beside it");
    }
    if (code == nullptr) return;
    expectErrorCode(*code);
    add(*code, Expectation(ErrorCheck{std::string(code->text()), textOf(node)}));
  }

  void readLogCheck(const Fields& fields) {
    const Json* log = fields.optional("log", Kind::Array);
    if (log == nullptr) return;
    LogCheck check;
    for (const Json& line : log->items()) {
      if (expectKind(line, Kind::Text, "a line of 'log'", reporter_)) check.lines.emplace_back(line.text());
    }
    add(*log, Expectation(std::move(check)));
  }

  StateCheck readStateCheck(const Json& member) {
    const auto target = names_.machine(member.key());
    const bool named = !member.is(Kind::Null) && expectKind(member, Kind::Text, "a state", reporter_);
    if (target && named) names_.state(target->id, member.name());
    const auto [instance, machine] = target.value_or(StepNames::Target<MachineId>());
    return {std::string(member.key().text), instance, machine, textOf(named ? &member : nullptr)};
  }

  // A path and its value.
  VariableCheck readVariable(const Json& member) {
    const auto target = names_.variable(member.key());
    std::optional<Value> value = target ? names_.value(target->id, member) : std::nullopt;
    const auto [instance, variable] = target.value_or(StepNames::Target<VariableId>());
    return {std::string(member.key().text), instance, variable, std::move(value).value_or(Value())};
  }

  Instance readInstance(const Json& name) {
    if (!expectKind(name, Kind::Text, "an instance's name", reporter_)) return {};
    return names_.instance(name.name()).value_or(Instance());
  }

  static std::optional<std::string> textOf(const Json* text) {
    return text != nullptr ? std::optional<std::string>(text->text()) : std::nullopt;
  }

  void add(const Json& member, std::variant<WorldCall, Expectation> action) {
    steps_.push_back({member.key().location, std::move(action)});
  }

  std::optional<double> dt_;
  StepNames names_;
  HostSteps host_;
  Reporter& reporter_;
  std::vector<ScriptStep> steps_;
  size_t errorsBeforeStep_ = 0;
};

}  // namespace

std::vector<std::string_view> expectableErrors() {
  std::vector<std::string_view> codes = {kInvalid};
  for (uint8_t code = 0; ErrorCode{code} != ErrorCode::Refused; ++code) codes.push_back(name(ErrorCode{code}));
  return codes;
}

Script readSteps(const Json& steps, const Registry& nodes, const Program* program, Reporter& reporter) {
  return StepReader(nodes, program, reporter).read(steps);
}

}  // namespace etho
