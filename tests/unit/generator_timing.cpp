// The generated statements that wait, that remember earlier runs, or that change how fast time goes.
#include "tests/unit/generator_flows.hpp"

namespace etho::test {

// Most are the same for a whole crowd, whose waits then end together.
std::string FlowWriter::seconds() {
  return terms_.expand(random_.oneOf({"0", "0.05", "0.1", "0.15", "0.2", "0.25", R"({"expr": "$i % 4 * 0.1 - 0.1"})",
                                      R"x({"expr": "select($b, 0.1, 0.15)"})x"}));
}

std::string FlowWriter::busy() { return random_.oneOf({"", R"(, "busy": "ignore")", R"(, "busy": "restart")"}); }

std::string FlowWriter::timeout() { return random_.percent(70) ? R"(, "timeout": )" + seconds() : ""; }

FlowWriter::Piece FlowWriter::delay() { return draft_.add("Delay", Text{R"("in": {"seconds": )", seconds(), "}"}); }

FlowWriter::Piece FlowWriter::busyDelay() {
  return draft_.add("Delay", Text{R"("in": {"seconds": )", seconds(), busy(), "}"});
}

FlowWriter::Piece FlowWriter::waitUntil() {
  const char* condition =
      random_.oneOf({"~b", R"({"expr": "(id + age) % 3 == 0"})", R"({"expr": "age % 4 == 0 or $b"})"});
  return draft_.add("Wait until", Text{R"("in": {"condition": )", terms_.expand(condition), timeout(), "}, ",
                                       outputs({"met", "timeout"})});
}

FlowWriter::Piece FlowWriter::waitForEvent() {
  const EventPlan& event = random_.among(draft_.scene.events);
  NodeDraft& node = draft_.add("Wait for event", Text{R"("in": {"event": )", inQuotes(event.name), timeout(), "}, "});
  terms_.offer(node, withSender(event), 70);
  node.keys += outputs({"heard", "timeout"});
  return node;
}

FlowWriter::Piece FlowWriter::tween() {
  const Type type = random_.oneOf({kFloat, kFloat, kVec2, kVec3});
  const std::string whenBusy = busy();
  NodeDraft& node = draft_.add(
      "Tween", Text{terms_.expand(R"("in": {"from": ~T, "to": ~T, "seconds": )", type, 1), seconds(), R"(, "ease": ")",
                    random_.oneOf({"linear", "in_out_quad", "out_bounce", "in_sine"}), "\"", whenBusy, "}"});
  terms_.offer(node, {{"value", type}}, 100);
  const Targets shown = {observe(concat("@", node.id, type == kFloat ? ".value" : ".value.y"))};
  node.keys +=
      whenBusy.empty() ? loopBody(shown) : concat(R"(, "out": {"body": )", listOf(shown), "}");  // It may not wait.
  return node;
}

FlowWriter::Piece FlowWriter::fork() {
  ++forks_;
  const std::string branches = outputs({"a", "b", "c"});
  --forks_;
  return draft_.add("Fork", concat(R"("in": {"until": ")", random_.oneOf({"all", "first"}), R"("}, )", branches));
}

FlowWriter::Piece FlowWriter::remember() {
  if (!sideEntries_.empty() && forks_ == 0 && random_.percent(40)) return random_.among(sideEntries_);
  const auto add = [&](const char* type, std::string_view inputs, const Targets& entries, const Targets& names,
                       const std::vector<VariablePlan>& data) -> NodeDraft& {
    NodeDraft& node = draft_.add(type, concat(R"("in": {)", inputs, "}, "));
    for (const std::string& entry : entries) sideEntries_.push_back(concat(node.id, ".", entry));
    terms_.offer(node, data, 100);
    node.keys += outputs(names);
    return node;
  };
  switch (random_.below(4)) {
    case 0: return add("Do once", "", {"reset"}, {"first"}, {});
    case 1: return add("Flip flop", "", {"reset"}, {"a", "b"}, {{"is_a", kBool}});
    case 2: {
      NodeDraft& gate = add("Gate", random_.oneOf({"", R"("open": false)"}), {"open", "close", "toggle"}, {"pass"}, {});
      gate.keys += Text{R"(, "else": )", chain()};
      return gate;
    }
    default: {
      NodeDraft& cooldown =
          add("Cooldown", R"("seconds": )" + seconds(), {"reset"}, {"ready"}, {{"remaining", kFloat}});
      cooldown.keys += Text{R"(, "else": ")", observe(concat("@", cooldown.id, ".remaining")), "\""};
      return cooldown;
    }
  }
}

FlowWriter::Piece FlowWriter::useAction() {
  return draft_.add("Use action", Text{R"("in": {"action": ")", random_.among(kActions), R"(", "within": )", seconds(),
                                       "}, ", outputs({"used"})});
}

FlowWriter::Piece FlowWriter::setClock() {
  const std::string clock = concat(R"("in": {"clock": ")", random_.among(kScaledClocks), R"(", )");
  if (random_.percent(30))
    return draft_.add("Pause clock", clock + terms_.expand(R"("paused": {"expr": "$i % 4 == 1"}})"));
  return draft_.add("Set clock scale", clock + terms_.expand(R"("scale": {"expr": "($i % 4 + 1) * 0.5"}})"));
}

FlowWriter::Piece FlowWriter::setTimeScale() {
  const NodeDraft& node =
      draft_.add("Set time scale", Text{terms_.expand(R"("in": {"scale": {"expr": "$i % 5 * 0.5"})"),
                                        random_.percent(80) ? R"(, "seconds": )" + seconds() : "",
                                        terms_.expand(random_.oneOf({"}", "}", R"(, "instance": ~n})"}))});
  return onlyIf(concat("(id + age) % ", random_.oneOf({2, 7, 23}), " == 0"), {node.id});
}

}  // namespace etho::test
