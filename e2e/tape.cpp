// The steps of a recording as JSON text.
#include "e2e/tape.hpp"

#include <map>
#include <span>
#include <string_view>
#include <tuple>

#include "e2e/step.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

// Equal calls with equal outcomes, with no other outcome of that call between them.
struct Run {
  const TapedCall* call;
  int64_t times = 1;
  bool isOnlyOne = true;  // Of its instance, node and inputs.
  bool isShared = false;  // It stands for several instances.
};

std::vector<Run> runsOf(std::span<const TapedCall> calls) {
  std::vector<Run> runs;
  std::map<std::tuple<std::string_view, std::string_view, std::string_view>, size_t> latest;
  for (const TapedCall& call : calls) {
    const auto [entry, isNew] = latest.try_emplace({call.by, call.node, call.inputs}, runs.size());
    if (!isNew && runs[entry->second].call->outcome == call.outcome) {
      ++runs[entry->second].times;
      continue;
    }
    if (!isNew) runs[std::exchange(entry->second, runs.size())].isOnlyOne = false;
    runs.push_back({&call, 1, isNew});
  }
  return runs;
}

// For each node and inputs, the instances that only ever got the commonest outcome share one answer.
void share(std::vector<Run>& runs) {
  using Sharers = std::vector<Run*>;
  std::map<std::pair<std::string_view, std::string_view>, std::map<std::string_view, Sharers>> byOutcome;
  for (Run& run : runs) {
    if (run.isOnlyOne) byOutcome[{run.call->node, run.call->inputs}][run.call->outcome].push_back(&run);
  }
  for (const auto& [call, outcomes] : byOutcome) {
    std::span<Run* const> most;
    for (const auto& [outcome, sharers] : outcomes) most = sharers.size() > most.size() ? sharers : most;
    most.front()->isShared = most.size() > 1;
    for (Run* run : most.subspan(1)) most.front()->times += std::exchange(run->times, 0);
  }
}

std::string answersOf(std::span<const TapedCall> calls) {
  std::vector<Run> runs = runsOf(calls);
  share(runs);
  std::string text;
  for (const Run& run : runs) {
    if (run.times == 0) continue;
    text += concat(text.empty() ? "" : ",", "\n      {", run.call->node, run.isShared ? "" : run.call->by,
                   run.call->inputs, run.call->outcome, run.times > 1 ? concat(R"(,"times":)", run.times) : "", "}");
  }
  return text.empty() ? text : concat(R"(,"answers":[)", text, "]");
}

}  // namespace

void Tape::append(std::vector<Step>& steps, Step step) {
  Step* last = step.tickKey.empty() ? nullptr : &steps.back();
  if (last != nullptr && last->ticks + step.ticks <= kMostTicks &&
      std::tie(last->tickKey, last->members, last->answers) == std::tie(step.tickKey, step.members, step.answers)) {
    last->ticks += step.ticks;
  } else {
    steps.push_back(std::move(step));
  }
}

void Tape::begin(Step step) {
  open_.answers = answersOf(calls_);
  calls_.clear();
  append(done_, std::exchange(open_, std::move(step)));
}

void Tape::add(std::string members) { begin({"", 1, std::move(members), ""}); }

void Tape::addTick(bool fixed, const std::string& rest) { begin({fixed ? "fixed_tick" : "tick", 1, rest, ""}); }

void Tape::addSnapshot(size_t slot) {
  begin({"", 1, concat(R"("snapshot":")", slot + 1, "\""), "", false});
  if (slot >= snapshots_.size()) snapshots_.resize(slot + 1);
  snapshots_[slot] = done_.size();
}

void Tape::addRollback(size_t slot) {
  add(concat(R"("rollback":")", slot + 1, "\""));
  done_[snapshots_[slot]].isNeeded = true;
}

std::vector<std::string> Tape::steps(const std::string& opening) const {
  std::vector<Step> needed;
  for (const Step& step : done_) {
    if (step.isNeeded) append(needed, step);
  }
  if (open_.isNeeded) append(needed, {open_.tickKey, 1, open_.members, answersOf(calls_)});
  needed.front().members = opening;

  std::vector<std::string> texts;
  texts.reserve(needed.size());
  for (const Step& step : needed) {
    const std::string ticks = step.tickKey.empty() ? "" : concat("\"", step.tickKey, "\":", step.ticks);
    texts.push_back(concat("{", ticks, step.members, step.answers, "}"));
  }
  return texts;
}

}  // namespace etho
