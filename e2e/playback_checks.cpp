// Runs the checks.
#include <algorithm>
#include <utility>

#include "e2e/comparison.hpp"
#include "e2e/playback.hpp"

namespace etho {
namespace {

Diff contrast(std::string expected, std::string actual) {
  return {{DiffLine::Side::Expected, std::move(expected)}, {DiffLine::Side::Actual, std::move(actual)}};
}

std::string describeError(std::string_view code, std::string_view node) {
  return node.empty() ? std::string(code) : concat(code, " in node ", quote(node));
}

std::vector<std::string> linesOf(const std::map<std::string, std::string>& codes) {
  std::vector<std::string> lines;
  lines.reserve(codes.size());
  for (const auto& [instance, code] : codes) lines.push_back(concat(instance, ": ", code));
  return lines;
}

bool fits(const ReportCheck::Entry& wanted, const RestoreReport::Entry& entry) {
  return (!wanted.subject || wanted.subject == entry.subject) && (!wanted.isLoss || wanted.isLoss == entry.isLoss) &&
         (!wanted.count || std::cmp_equal(*wanted.count, entry.count)) &&
         (!wanted.words || entry.message.find(*wanted.words) != std::string::npos);
}

std::string describe(const ReportCheck::Entry& entry) {
  std::string line = entry.subject.value_or("...");
  if (entry.isLoss) line += *entry.isLoss ? ", a loss" : ", no loss";
  if (entry.count) line += concat(", count ", *entry.count);
  return entry.words ? concat(line, ": ", *entry.words) : line;
}

}  // namespace

void Playback::check(const LogCheck& expected) {
  if (log_ != expected.lines)
    fail("the log is not as expected", diffLines(expected.lines, log_, logged_, shownInQuotes, "logged"));
  log_.clear();
  logged_ = 0;
  logChecksToCome_.pop_front();
}

void Playback::check(const StateCheck& expected) {
  const World* world = worldWith(expected.path, expected.instance);
  if (world == nullptr) return;
  const std::vector<std::string_view> active =
      world->activeStates(script_.resolve(*world, expected.instance), expected.machine);
  if (expected.state ? std::find(active.begin(), active.end(), *expected.state) != active.end() : active.empty())
    return;

  constexpr std::string_view kNone = "(no state)";
  std::string actual;
  for (const std::string_view state : active) actual += concat(actual.empty() ? "" : " > ", state);
  fail(concat(quote(expected.path), " is not in the expected state"),
       contrast(shown(expected.state ? *expected.state : kNone), shown(active.empty() ? kNone : actual)));
}

void Playback::check(const VariableCheck& expected) {
  const World* world = worldWith(expected.path, expected.instance);
  if (world == nullptr) return;
  const Value wanted = script_.resolve(*world, expected.value);
  const std::optional<Value> actual = world->get(script_.resolve(*world, expected.instance), expected.variable);
  if (actual && matches(wanted, *actual)) return;

  fail(concat(quote(expected.path), " does not have the expected value"),
       contrast(shown(*world, wanted), actual ? shown(*world, *actual) : "(the instance has ended)"));
}

void Playback::check(const ErrorCheck& expected) {
  std::string_view code = kInvalid;
  std::span<const Diagnostic> errors = scenario_.errors();
  if (const Error* stop = world_ ? world_->error() : nullptr) {
    code = name(stop->code);
    errors = {static_cast<const Diagnostic*>(stop), 1};
  }
  if (expected.code == kNoError && errors.empty()) return;
  const auto isAtNode = [&](const Diagnostic& error) { return !expected.node || error.node == *expected.node; };
  if (code == expected.code && std::any_of(errors.begin(), errors.end(), isAtNode)) {
    errorExpected_ = true;
    return;
  }
  fail("the error is not the expected one",
       contrast(describeError(expected.code, expected.node.value_or("")),
                errors.empty() ? "(no error)" : describeError(code, errors[0].node)));
}

void Playback::check(const CallsCheck& expected) {
  const World* world = worldWith(expected.cancelled ? "cancelled" : "calls", {});
  if (world == nullptr) return;
  if (Diff diff = host_.check(*world, expected); !diff.empty())
    fail(concat("the ", expected.cancelled ? "cancelled " : "", "calls are not as expected"), std::move(diff));
}

void Playback::check(const SuspendedCheck& expected) {
  const World* world = worldWith("suspended", {});
  if (world == nullptr) return;
  std::map<std::string, std::string> actual;
  for (const auto& [instance, index] : lastSuspension_) {
    // One that has ended is listed until it has been expected, or no step could expect an error in its last flows.
    Suspension& suspension = suspensions_[index];
    if (world->exists(instance) ? !world->isSuspended(instance) : suspension.expected) continue;
    const auto [entry, isNew] = actual.emplace(suspension.error.instance, name(suspension.error.code));
    const auto wanted = expected.codes.find(entry->first);
    if (isNew && wanted != expected.codes.end() && wanted->second == entry->second) suspension.expected = true;
  }

  // A save does not say why an instance is suspended, so any code will do.
  for (const Instance instance : suspendedInSave_) {
    if (!world->isSuspended(instance) || lastSuspension_.contains(instance)) continue;
    const auto wanted = expected.codes.find(world->toText(instance));
    actual.emplace(world->toText(instance), wanted != expected.codes.end() ? wanted->second : "(in the save)");
  }
  if (actual == expected.codes) return;
  fail("the suspended instances are not as expected",
       diffLines(linesOf(expected.codes), linesOf(actual), actual.size(), shown, "suspended"));
}

void Playback::check(const ReportCheck& expected) {
  if (!report_) return fail("there is no report to check: the last load or reload made none, or there has been none");
  std::vector<std::string> actual;
  for (const RestoreReport::Entry& entry : report_->entries)
    actual.push_back(describe({entry.subject, entry.isLoss, entry.count, entry.message}));
  if (std::ranges::equal(expected.entries, report_->entries, fits)) return;

  // A pattern may leave things out, so one that fits its entry is shown as that.
  std::vector<std::string> wanted;
  for (const ReportCheck::Entry& entry : expected.entries) {
    const size_t i = wanted.size();
    wanted.push_back(i < actual.size() && fits(entry, report_->entries[i]) ? actual[i] : describe(entry));
  }
  fail("the report is not as expected", diffLines(wanted, actual, actual.size(), shown, "reported"));
}

void Playback::check(const HashCheck& expected) {
  if (worldWith("hash", {}) == nullptr) return;
  const Result<uint64_t, Error> hash = world()->hash();
  const std::optional<uint64_t> other = expected.slot ? slots_[*expected.slot].hash : expected.hash;
  if (!hash || !other) return fail("the hash cannot be checked: the run has stopped");
  if ((*hash == *other) == expected.same) return;
  if (!expected.same) return fail("the world is the same as it was then");
  fail(expected.slot ? "the world is not as it was then" : "the world's hash is not the expected one",
       contrast(hashText(*other), hashText(*hash)));
}

const World* Playback::worldWith(const std::string& path, Instance standIn) {
  if (world_ && (!standIn || script_.resolve(*world_, standIn))) return &*world_;
  fail(concat(quote(path),
              " cannot be checked: ", world_ ? "its instance was never spawned" : "the scene did not load"));
  return nullptr;
}

}  // namespace etho
