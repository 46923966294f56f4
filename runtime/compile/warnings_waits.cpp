// Warns of a Set state that acts on old news: its flow has waited, and no move of the machine cancels that wait.
//
// A set of machines is 64 bits, so machines are judged 64 at a time. They go by name, which is how a shared function
// finds its caller's.
#include <algorithm>
#include <map>

#include "runtime/compile/warnings.hpp"

namespace etho {
namespace {

using Machines = uint64_t;
constexpr size_t kAtOnce = 64;
constexpr size_t kMostNames = 16 * kAtOnce;  // Keeps the time linear.
constexpr Machines kAll = ~Machines{0};

// The event node at which all of some flows begin, by its graph and its id.
struct Origin {
  static constexpr uint64_t kNone = 0;
  static constexpr uint64_t kStart = 1;  // Any On start.
  static constexpr uint64_t kSeveral = 2;

  static Origin of(const Graph& graph, uint32_t site) { return {(uint64_t{graph.number} + 1) << 32U | site}; }
  void merge(Origin other) {
    if (other.id != kNone) id = id == kNone || id == other.id ? other.id : kSeveral;
  }

  uint64_t id = kNone;
};

// What running a node, or all that a wire leads to, may do.
struct Effect {
  void merge(const Effect& other) {
    delays |= other.delays;
    waits |= other.waits;
    limits |= other.limits;
    touches |= other.touches;
  }

  bool delays = false;   // It waits for time to pass,
  bool waits = false;    // or for that or anything else.
  bool limits = false;   // It may hold back a second flow.
  Machines touches = 0;  // It sets or tests them.
};

// What may be so of the flows that come to a node.
struct Flow {
  void merge(const Flow& other) {
    origin.merge(other.origin);
    unguarded |= other.unguarded;
    expected |= other.expected;
    stale |= other.stale;
    overlaps |= other.overlaps;
    isLoose |= other.isLoose;
  }

  Flow after(const Effect& effect) const {
    Flow flow = *this;
    if (effect.waits) flow.stale |= effect.delays && isLoose ? unguarded : expected;
    flow.stale &= ~effect.touches;
    flow.expected |= effect.touches & unguarded;
    if (effect.limits) flow.overlaps = false;
    return flow;
  }

  Origin origin;
  Machines unguarded = 0;  // Their moves do not cancel its waits.
  Machines expected = 0;   // Of those, the ones that it has set or tested,
  Machines stale = 0;      // and the ones that may have moved while it waited.
  bool overlaps = false;   // A second one can begin while it waits.
  bool isLoose = false;    // It belongs to no visit of any machine.
};

// Who moves a machine, and where to.
struct Movers {
  void note(Origin origin, StateId state) {
    origins.merge(origin);
    severalTargets |= state == kNoState || (target != kNoState && target != state);
    target = state;
  }

  Origin origins;
  StateId target = kNoState;
  bool severalTargets = false;
};

class WaitSearch {
 public:
  explicit WaitSearch(WarningContext& context) : context_(context), program_(context.program) {}

  void run() {
    std::map<std::string_view, size_t> names;
    for (const Machine& machine : program_.machines)
      numbers_.push_back(names.try_emplace(machine.name, names.size()).first->second);
    movers_.resize(program_.machines.size());
    for (const Graph& graph : context_.graphs) {
      for (const Rule& rule : graph.rules) {
        if (rule.to != kNoState) movers_[rule.machine].note(Origin::of(graph, graph.siteOf(rule)), rule.to);
      }
    }
    const std::vector<uint32_t>& order = context_.calls.callersFirst();
    for (first_ = 0; first_ < std::min(names.size(), kMostNames); first_ += kAtOnce) {
      summaries_.assign(order.size(), {});
      for (size_t at = order.size(); at-- > 0;) summarize(context_.graphs[order[at]]);
      for (const uint32_t number : order) follow(context_.graphs[number]);
    }
    for (const Suspect& suspect : suspects_) judge(suspect);
  }

 private:
  struct Summary {
    std::vector<Effect> own;     // By node.
    std::vector<Effect> onward;  // By group, with all that follows.
    Effect call;
    Flow callers;
  };

  struct Suspect {
    const Graph* graph;
    NodeId node;
    bool overlaps;
  };

  Machines machineOf(const NodeType& type, const Subject& subject) const {
    if (subjectKind(type) != Setting::Machine) return 0;
    const size_t number = numbers_[subject.id];
    return number >= first_ && number < first_ + kAtOnce ? Machines{1} << (number - first_) : 0;
  }

  static std::string_view choiceOf(const Graph& graph, const Node& node, std::string_view name) {
    for (uint32_t i = 0; i < node.inputs.size; ++i) {
      const Input& input = node.type->inputs[i];
      if (input.setting == Setting::Choice && input.name == name)
        return graph.constants[graph.terms[graph.operands[node.inputs.first + i]].index].asText();
    }
    return "";
  }

  // `reads` has the machines that each term tests.
  Effect effectOf(const Graph& graph, const Node& node, const std::vector<Machines>& reads) const {
    Effect effect;
    if (!node.is(NodeKind::Exec)) return effect;
    const NodeType& type = *node.type;
    if (type.function) effect = summaries_[*type.function].call;
    if (type.calls && !type.function) effect.waits = context_.calls.waits(node);
    if (type.waits && type.moreExecOutputs != PortSource::Branches) {  // A Fork waits only if a branch does.
      effect.waits = true;
      effect.delays = std::find(type.execOutputs.begin(), type.execOutputs.end(), "timeout") == type.execOutputs.end();
    }
    const std::string_view busy = choiceOf(graph, node, "busy");
    const bool chooses = (type.hasElse || !type.execOutputs.empty()) && !type.loops && !type.stateEntries;
    effect.limits |= chooses || (!busy.empty() && busy != "overlap");

    // A delay reads its inputs before it waits.
    if (type.waits && effect.delays) return effect;
    effect.touches |= machineOf(type, node.subject);
    graph.forEachInput(node, [&](TermId term) { effect.touches |= reads[term]; });
    return effect;
  }

  void summarize(const Graph& graph) {
    std::vector<Machines> reads(graph.terms.size());
    for (TermId id = 0; id < reads.size(); ++id) {
      const Term& term = graph.terms[id];
      if (term.kind == Term::Kind::Node) reads[id] = machineOf(*term.nodeType, term.subject);
      if (term.kind == Term::Kind::Call) reads[id] = summaries_[term.subject.id].call.touches;
      for (const TermId operand : term.operands.of(graph.operands))
        reads[id] |= operand != kAbsent ? reads[operand] : 0;
    }

    Summary& summary = summaries_[graph.number];
    summary.own.resize(graph.nodes.size());
    summary.onward.resize(graph.order.groups.size());
    if (graph.result != kAbsent) summary.call.touches = reads[graph.result];
    for (auto id = graph.order.nodes.rbegin(); id != graph.order.nodes.rend(); ++id) {
      const Node& node = graph.nodes[*id];
      Effect& onward = summary.onward[graph.order.groupOf[*id]];
      summary.own[*id] = effectOf(graph, node, reads);
      onward.merge(summary.own[*id]);
      onward.merge(effectOf(graph, node.wires));
      if (node.type->trigger == Trigger::Call) summary.call.merge(onward);
    }
  }

  Effect effectOf(const Graph& graph, Range wires) const {
    Effect effect;
    for (const Wire& wire : wires.of(graph.wires)) {
      if (wire.side == nullptr) effect.merge(summaries_[graph.number].onward[graph.order.groupOf[wire.target]]);
    }
    return effect;
  }

  Flow flowBegunBy(const Graph& graph, NodeId id) const {
    const Node& node = graph.nodes[id];
    const Trigger trigger = node.type->isHost() ? Trigger::Event : node.type->trigger;
    if (trigger == Trigger::Call) return summaries_[graph.number].callers;
    const Machines heard = machineOf(*node.type, node.subject);
    Flow flow;
    flow.origin = trigger == Trigger::Start ? Origin{Origin::kStart} : Origin::of(graph, id);
    flow.isLoose = trigger != Trigger::StateEntered;
    flow.unguarded = flow.isLoose ? kAll : ~heard;
    flow.expected = heard & flow.unguarded;
    flow.overlaps = flow.isLoose && trigger != Trigger::Start && trigger != Trigger::Timer;
    return flow;
  }

  // Hands the flow at a node to the nodes that it leads to.
  void passOn(const Graph& graph, NodeId id, std::vector<Flow>& flows) const {
    const auto run = [&](Range wires, Flow flow) {
      for (uint32_t at = wires.first; at < wires.first + wires.size; ++at) {
        if (graph.wires[at].side == nullptr) flows[graph.wires[at].target].merge(flow);
        flow = flow.after(effectOf(graph, {at, 1}));
      }
      return flow;
    };
    const Node& node = graph.nodes[id];
    const Flow flow = flows[id].after(summaries_[graph.number].own[id]);
    Flow next = flow;
    if (choiceOf(graph, node, "until") == "first") next.unguarded = next.expected = 0;  // Another branch cancels it.
    for (const Range wires : node.ports.of(graph.portWires)) {
      const Flow done = run(wires, next);
      if (node.type->moreExecOutputs == PortSource::Numbers) next = done;
    }
    run(node.otherwise, flow);
    run(node.then, flow.after(effectOf(graph, {node.wires.first, node.wires.size - node.then.size})));
  }

  void follow(const Graph& graph) {
    std::vector<Flow> flows(graph.nodes.size());
    for (const Range group : graph.order.groups) {
      // A second pass takes a flow round a cycle.
      for (uint32_t pass = 0; pass < std::min(group.size, 2U); ++pass) {
        for (const NodeId id : group.of(graph.order.nodes)) {
          if (graph.nodes[id].is(NodeKind::Event)) flows[id] = flowBegunBy(graph, id);
          passOn(graph, id, flows);
        }
      }
    }
    for (NodeId id = 0; id < graph.nodes.size(); ++id) {
      const Node& node = graph.nodes[id];
      if (node.type->function) summaries_[*node.type->function].callers.merge(flows[id]);
      const Machines moved = node.type->stateEntries ? machineOf(*node.type, node.subject) : 0;
      if (moved == 0) continue;
      for (const StateId state : statesSetBy(node, graph, program_))
        movers_[static_cast<MachineId>(node.subject.id)].note(flows[id].origin, state);
      if ((flows[id].stale & moved) != 0) suspects_.push_back({&graph, id, flows[id].overlaps});
    }
  }

  // No harm is done unless something else can send the machine elsewhere meanwhile.
  void judge(const Suspect& suspect) {
    const auto id = static_cast<MachineId>(suspect.graph->nodes[suspect.node].subject.id);
    const Movers& movers = movers_[id];
    if (!movers.severalTargets || (movers.origins.id != Origin::kSeveral && !suspect.overlaps)) return;
    context_.warn(Warning::UncancelledWait, *suspect.graph, suspect.node,
                  concat("this follows a wait that goes on even if ", quote(program_.machines[id].name), " moves"),
                  "wait under On state entered, use a rule with 'after', or test the state again after the wait");
  }

  WarningContext& context_;
  const Program& program_;
  std::vector<size_t> numbers_;  // Of each machine's name.
  size_t first_ = 0;             // Of the numbers that are being judged.
  std::vector<Summary> summaries_;
  Table<MachineId, Movers> movers_;
  std::vector<Suspect> suspects_;
};

}  // namespace

void warnOfUncancelledWaits(WarningContext& context) { WaitSearch(context).run(); }

}  // namespace etho
