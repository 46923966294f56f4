#include "runtime/compile/flows.hpp"

#include <numeric>

namespace etho {

Flows::Flows(Unit& unit) : unit_(unit), graph_(unit.graph), code_(unit.shop.code) {
  findFlows();
  findBreaks();
  placeOutputs();
}

void Flows::findFlows() {
  const std::vector<bool> reached = reachedNodes(graph_, unit_.callee != nullptr);
  std::vector<NodeId> leader(graph_.nodes.size());
  std::iota(leader.begin(), leader.end(), 0);
  const auto leaderOf = [&](NodeId node) {
    while (leader[node] != node) node = leader[node] = leader[leader[node]];
    return node;
  };
  for (const NodeId id : graph_.order.nodes) {
    for (const Wire& wire : graph_.nodes[id].wires.of(graph_.wires)) {
      if (reached[id] && wire.side == nullptr) leader[leaderOf(wire.target)] = leaderOf(id);
    }
  }

  const auto addFlow = [&](uint32_t frame, NodeId node) {
    flows_.push_back({frame, code_.label(), unit_.firstSite + node, 0, false, {}, {}, {}});
    return static_cast<uint32_t>(flows_.size()) - 1;
  };
  if (unit_.callee != nullptr) addFlow(unit_.callee->frame, 0);
  flowOf_.assign(graph_.nodes.size(), kAbsent);

  for (const NodeId id : graph_.order.nodes) {
    if (!reached[id]) continue;
    if (unit_.callee == nullptr && flowOf_[leaderOf(id)] == kAbsent) {
      flowOf_[leaderOf(id)] = addFlow(code_.addFrame(false), id);
    }
    flowOf_[id] = unit_.callee != nullptr ? 0 : flowOf_[leaderOf(id)];
    const Node& node = graph_.nodes[id];
    of(id).events += node.is(NodeKind::Event) ? 1 : 0;
    of(id).waits |= unit_.shop.calls.waits(node);
  }
  for (const Flow& flow : flows_) {
    code_.frames()[flow.frame].waits = flow.waits;
    if (flow.waits) unit_.shop.program.saveMap.frames.try_emplace(flow.frame);
  }
}

void Flows::findBreaks() {
  const FlowOrder& order = graph_.order;
  mayBreak_.resize(order.groups.size());
  for (auto id = order.nodes.rbegin(); id != order.nodes.rend(); ++id) {
    bool breaks = graph_.nodes[*id].type->breaks;
    for (const Wire& wire : graph_.nodes[*id].wires.of(graph_.wires)) {
      breaks = breaks || (wire.side == nullptr && !wire.inLoop && mayBreak_[order.groupOf[wire.target]]);
    }
    if (breaks) mayBreak_[order.groupOf[*id]] = true;
  }
}

bool Flows::namesState(NodeId node, uint32_t port) const {
  const std::vector<Output>& outputs = graph_.nodes[node].type->outputs;
  return port < outputs.size() && outputs[port].namesState;
}

void Flows::describeOutput(const TermPlan::ReadOutput& read, const Places& places, bool isState) {
  Kept kept{Kept::Kind::Output, std::string(unit_.waits.nameOfOutput(read.node, read.port)), read.type, places};
  kept.isRead = read.isRead;
  if (graph_.nodes[read.node].type->moreOutputs == PortSource::BehaviorVariables)
    kept.run = static_cast<BehaviorId>(graph_.nodes[read.node].subject.id);
  if (isState) {
    kept.form = Kept::Form::State;
    kept.machine = static_cast<MachineId>(graph_.nodes[read.node].subject.id);
  }
  unit_.shop.program.saveMap.frames[of(read.node).frame].push_back(unit_.ofSite(read.node, std::move(kept)));
}

void Flows::placeOutputs() {
  for (const TermPlan::ReadOutput& read : unit_.plan.outputs()) {
    Unit::DataOutput& output = unit_.outputs.emplace_back();
    if (!reaches(read.node)) continue;
    Flow& flow = of(read.node);
    const bool alwaysSet = graph_.nodes[read.node].is(NodeKind::Event) && flow.events == 1;
    if (!flow.waits && !read.isRead) continue;
    if (alwaysSet && !flow.waits) continue;  // It can be read from where the world puts it.
    // A state's number does for a save, and unlike a text it lets the flow wait beside others.
    const bool isState = !read.isRead && namesState(read.node, read.port);
    const Type type = isState ? kInt : read.type;
    output.places = addRegisters(flow, type);
    output.value = output.places;
    if (flow.waits) describeOutput(read, output.places, isState);
    if (alwaysSet || (read.setBeforeRead && !flow.waits)) continue;
    const std::span<const uint16_t> owners = type.references();
    for (size_t slot = 0; slot < output.places.size(); ++slot) {
      if (!std::binary_search(owners.begin(), owners.end(), slot)) flow.cleared.push_back(output.places[slot]);
    }
  }
}

Places Flows::addRegisters(Flow& flow, Type type) {
  Places places = unit_.shop.code.addToFrame(flow.frame, type);
  for (const uint16_t slot : type.references()) flow.owners.push_back(places[slot]);
  return places;
}

void Flows::writeClearing(const Flow& flow) {
  for (const Place place : flow.cleared) code_.copy({place}, {code_.integer(0)});
}

void Flows::writeBeginning(Flow& flow) {
  if (flow.cleared.size() <= SharedCode::kLongestWrittenOut) return writeClearing(flow);
  if (!flow.clear) flow.clear = {code_.label(), code_.registers().place()};
  code_.call(flow.clear->entry, flow.clear->link);
}

void Flows::writeEnds() {
  for (const Flow& flow : flows_) {
    code_.setSite(flow.site);
    code_.bind(flow.end);
    if (!flow.owners.empty()) code_.emit(Op::Drop, std::span<const Operand>(), flow.owners);
    if (unit_.callee != nullptr && unit_.callee->back) {
      code_.jump(*unit_.callee->back);
    } else if (unit_.callee != nullptr) {
      code_.emit(Op::Return, {unit_.callee->body.link});
    } else {
      code_.emit(Op::End);
      unit_.shop.program.behaviors[graph_.behavior].waits |= flow.waits;
    }
    if (!flow.clear) continue;
    code_.bind(flow.clear->entry);
    writeClearing(flow);
    code_.emit(Op::Return, {flow.clear->link});
  }
}

}  // namespace etho
