// Reads the steps that are a host's calls on a running world.
#include <cmath>
#include <limits>
#include <utility>

#include "e2e/step_reader.hpp"
#include "runtime/value/literal.hpp"

namespace etho {

void StepReader::readTick(const Fields& fields, const Json& value, std::string_view key) {
  const int64_t count = fields.wholeNumber(key, 0, kMostTicks).value_or(0);
  const std::optional<double> dt = fields.number("dt");
  if (dt && (*dt < 0 || !std::isfinite(*dt))) {
    reporter_.error(fields.optional("dt")->location(), "'dt' must be a number of seconds, 0 or more");
  }
  add(value, WorldCall(TickStep{count, dt.value_or(dt_.value_or(0)), key == "fixed_tick"}));
}

void StepReader::readWait(const Fields& fields, const Json& value, std::string_view key) {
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

void StepReader::readKey(const Fields& fields, const Json& value, std::string_view key) {
  if (fields.optional(key, Kind::Text) == nullptr) return;
  if (key != "key_up") add(value, WorldCall(KeyStep{std::string(value.text()), true}));
  if (key != "key_down") add(value, WorldCall(KeyStep{std::string(value.text()), false}));
}

void StepReader::readAction(const Fields& fields, const Json& value, std::string_view key) {
  if (fields.optional(key, Kind::Text) == nullptr || !names_.has(&Program::actionsByName, value.name(), "action"))
    return;
  if (key != "action_up") add(value, WorldCall(ActionStep{std::string(value.text()), true}));
  if (key != "action_down") add(value, WorldCall(ActionStep{std::string(value.text()), false}));
}

void StepReader::readAxis(const Fields& fields, const Json& /*value*/, std::string_view key) {
  for (const Json& member : fields.items(key, Kind::Object)) {
    const std::optional<double> endless = notFinite(member);
    if (names_.has(&Program::axesByName, member.key(), "axis") &&
        (endless || expectKind(member, Kind::Float, "an axis", reporter_)))
      add(member, WorldCall(AxisStep{std::string(member.key().text), endless ? *endless : member.number()}));
  }
}

bool StepReader::expectScale(const Json& scale) {
  if (!expectKind(scale, Kind::Float, "a scale", reporter_)) return false;
  if (!isTimeScale(scale.number())) reporter_.error(scale.location(), std::string(kTimeScaleRule));
  return isTimeScale(scale.number());
}

void StepReader::readClock(const Fields& fields, const Json& value, std::string_view key) {
  if (fields.optional(key, Kind::Text) == nullptr || !names_.has(&Program::clocksByName, value.name(), "clock")) return;
  if (value.text() == "real") reporter_.error(value.location(), std::string(kRealClockRule));
  if (const Json* scale = fields.optional("scale"); scale != nullptr && scale->isNumber()) expectScale(*scale);
  const bool pauses = fields.optional("paused") != nullptr;
  if (!pauses && fields.optional("scale") == nullptr)
    reporter_.error(value.key().location, "this step needs 'scale' or 'paused'");
  add(value, WorldCall(ClockStep{std::string(value.text()), fields.number("scale"),
                                 pauses ? std::optional(fields.flag("paused")) : std::nullopt}));
}

void StepReader::readTimeScale(const Fields& fields, const Json& /*value*/, std::string_view key) {
  const double seconds = fields.number("seconds").value_or(std::numeric_limits<double>::infinity());
  for (const Json& member : fields.items(key, Kind::Object)) {
    const std::optional<Instance> instance = names_.instance(member.key());
    if (expectScale(member) && instance) add(member, WorldCall(TimeScaleStep{*instance, member.number(), seconds}));
  }
}

void StepReader::readCollision(const Fields& /*fields*/, const Json& value, std::string_view key) {
  if (!value.is(Kind::Array) || value.items().size() != 2) {
    reporter_.error(value.location(), concat(quote(key), " must be a list of two instances' names"));
    return;
  }
  add(value,
      WorldCall(CollisionStep{readInstance(value.items()[0]), readInstance(value.items()[1]), key == "collide"}));
}

void StepReader::readSend(const Fields& fields, const Json& value, std::string_view key) {
  const auto event = fields.optional(key, Kind::Text) != nullptr ? names_.event(value.name()) : std::nullopt;
  const Json* to = fields.optional("to");
  const auto receiver = to != nullptr ? std::optional(readInstance(*to)) : std::nullopt;
  const auto with = fields.items("with", Kind::Object);
  if (event) add(value, WorldCall(SendStep{*event, receiver, names_.arguments(*event, with)}));
}

void StepReader::readSpawn(const Fields& fields, const Json& value, std::string_view key) {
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

void StepReader::readDestroy(const Fields& /*fields*/, const Json& value, std::string_view /*key*/) {
  const Instance instance = readInstance(value);
  names_.release(instance);
  add(value, WorldCall(DestroyStep{instance}));
}

void StepReader::readSet(const Fields& fields, const Json& /*value*/, std::string_view key) {
  for (const Json& member : fields.items(key, Kind::Object)) {
    VariableCheck path = readVariable(member);
    add(member, WorldCall(SetStep{path.instance, path.variable, std::move(path.value)}));
  }
}

void StepReader::readSetState(const Fields& fields, const Json& /*value*/, std::string_view key) {
  const bool restart = fields.flag("restart");
  for (const Json& member : fields.items(key, Kind::Object)) {
    const auto target = names_.machine(member.key());
    if (!expectKind(member, Kind::Text, "a state", reporter_) || !target) continue;
    const StateId state = names_.state(target->id, member.name()).value_or(kNoState);
    add(member, WorldCall(SetStateStep{target->instance, target->id, state, restart}));
  }
}

void StepReader::readResume(const Fields& /*fields*/, const Json& value, std::string_view /*key*/) {
  add(value, WorldCall(ResumeStep{readInstance(value)}));
}

void StepReader::readMock(const Fields& fields, const Json& value, std::string_view /*key*/) {
  if (std::optional<MockStep> mock = host_.mock(fields, value)) add(value, WorldCall(std::move(*mock)));
}

void StepReader::readFinish(const Fields& fields, const Json& value, std::string_view /*key*/) {
  if (std::optional<FinishStep> finish = host_.finish(fields, value)) add(value, WorldCall(std::move(*finish)));
}

}  // namespace etho
