// The kinds of steps, and the answers that the steps of a recording bring.
#include "e2e/step_reader.hpp"

#include <algorithm>
#include <utility>

namespace etho {

StepReader::StepReader(const Source& scenario, const Registry& nodes, LoadOptions options, const Library* library,
                       Reporter& reporter)
    : scenario_(scenario),
      nodes_(nodes),
      options_(std::move(options)),
      library_(library != nullptr ? std::optional(*library) : std::nullopt),
      dt_(library != nullptr ? std::optional(library->dt()) : std::nullopt),
      names_(library != nullptr ? &library->program() : nullptr, reporter),
      host_(nodes, names_, reporter),
      reporter_(reporter) {
  options_.warnings = nullptr;  // They are those of the first graphs.
}

Script StepReader::read(const Json& steps) {
  for (; stepNumber_ < steps.items().size(); ++stepNumber_) readStep(steps.items()[stepNumber_], false);
  return {std::move(steps_), names_.takeStandIns(), slots_};
}

Script StepReader::readOpeningMocks(const Json& steps) {
  const auto comes = [&](std::string_view key) {
    if (stepNumber_ == steps.items().size()) return false;
    const Json& step = steps.items()[stepNumber_];
    return step.is(Kind::Object) && step.find(key) != nullptr;
  };
  if (comes("replay")) ++stepNumber_;
  for (; comes("mock"); ++stepNumber_) readStep(steps.items()[stepNumber_], false);
  return {std::move(steps_), names_.takeStandIns(), slots_};
}

const std::vector<StepReader::Form>& StepReader::forms() {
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
      {{"clock", "scale", "paused"}, &StepReader::readClock, true},
      {{"time_scale", "seconds"}, &StepReader::readTimeScale, true},
      {{"collide"}, &StepReader::readCollision},
      {{"separate"}, &StepReader::readCollision},
      {{"send", "to", "with"}, &StepReader::readSend, true},
      {{"spawn", "name", "with"}, &StepReader::readSpawn, true},
      {{"destroy"}, &StepReader::readDestroy, true},
      {{"set"}, &StepReader::readSet, true},
      {{"set_state", "restart"}, &StepReader::readSetState, true},
      {{"resume"}, &StepReader::readResume, true},
      {{"mock", "result", "for", "when", "fail", "times"}, &StepReader::readMock},
      {{"finish", "result", "for", "late", "skip"}, &StepReader::readFinish, true},
      {{"save", "format"}, &StepReader::readSave},
      {{"load", "accept_losses", "refused"}, &StepReader::readLoad},
      {{"load_file", "accept_losses", "refused"}, &StepReader::readLoad},
      {{"reload", "refused"}, &StepReader::readReload},
      {{"snapshot"}, &StepReader::readSave},
      {{"rollback"}, &StepReader::readRollback},
      {{"replay"}, &StepReader::readReplay},
      {{"expect"}, &StepReader::readExpect},
  };
  return kForms;
}

const StepReader::Form* StepReader::formOf(std::string_view key) {
  const auto found = std::find_if(forms().begin(), forms().end(), [&](const Form& form) { return form.key() == key; });
  return found != forms().end() ? &*found : nullptr;
}

// The form that a step has or, if its key is mistyped, was meant to have.
const StepReader::Form* StepReader::chooseForm(const Json& step) {
  const Form* chosen = nullptr;
  for (const Json& member : step.items()) {
    const Form* form = formOf(member.key().text);
    if (form != nullptr && chosen != nullptr) {
      reporter_.error(step.location(),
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

// Recurses once, for the steps in an answer.
void StepReader::readStep(const Json& step, bool inNode) {
  errorsBeforeStep_ = reporter_.count();
  const Form* form = expectKind(step, Kind::Object, "a step", reporter_) ? chooseForm(step) : nullptr;
  if (form == nullptr) return;
  if (inNode && !form->nodeMay)
    return reporter_.error(step.location(), concat("a node cannot take the step ", quote(form->key())));
  std::vector<std::string_view> keys = form->keys;
  if (!inNode && (isRecording_ || form->key() == "replay" || step.find("answers") != nullptr))
    keys.emplace_back("answers");
  const Fields fields(step, "this step", keys, reporter_);
  const size_t first = steps_.size();
  if (const Json* value = fields.optional(form->key())) (this->*form->read)(fields, *value, form->key());

  const Json* list = inNode ? nullptr : fields.optional("answers", Kind::Array);
  if (list == nullptr || !names_.loaded() || reporter_.count() != errorsBeforeStep_) return;
  if (!isRecording_) {
    reporter_.error(list->key().location, "only a recording has 'answers'",
                    R"(begin with the step {"replay": "exact"})");
  } else if (steps_.size() != first + 1 || !std::holds_alternative<WorldCall>(steps_[first].action)) {
    reporter_.error(list->key().location, "'answers' goes with a step that is one call from the host");
  } else {
    std::vector<Answer> answers = readAnswers(*list);
    steps_[first].answers = std::move(answers);
  }
}

void StepReader::readReplay(const Fields& fields, const Json& value, std::string_view key) {
  if (stepNumber_ != 0) reporter_.error(value.key().location, "'replay' must be the first step");
  if (fields.optional(key, Kind::Text) != nullptr) expectOneOf(value, "kind of replay", {"exact", "loose"});
  isRecording_ = true;
  names_.trust();
  add(value, WorldCall(ReplayStep{value.is(Kind::Text) && value.text() == "exact"}));
}

std::vector<Answer> StepReader::readAnswers(const Json& list) {
  std::vector<Answer> answers;
  std::vector<ScriptStep> outer = std::exchange(steps_, {});
  for (const Json& item : list.items()) {
    const Fields fields(item, "an answer", {"node", "overload", "by", "with", "do", "result", "fail", "times"},
                        reporter_);
    for (const Json& step : fields.items("do", Kind::Array)) readStep(step, true);
    std::vector<ScriptStep> inner = std::exchange(steps_, {});
    if (std::optional<Answer> answer = host_.answer(fields))
      answers.emplace_back(std::move(*answer)).steps = std::move(inner);
  }
  steps_ = std::move(outer);
  return answers;
}

Instance StepReader::readInstance(const Json& name) {
  if (!expectKind(name, Kind::Text, "an instance's name", reporter_)) return {};
  return names_.instance(name.name()).value_or(Instance());
}

std::optional<std::string> StepReader::textOf(const Json* text) {
  return text != nullptr ? std::optional<std::string>(text->text()) : std::nullopt;
}

void StepReader::add(const Json& member, std::variant<WorldCall, Expectation> action) {
  steps_.push_back({member.key().location, std::move(action)});
}

}  // namespace etho
