#include "runtime/compile/node_lowering.hpp"

#include <algorithm>

#include "runtime/compile/call_lowering.hpp"
#include "runtime/compile/continuations.hpp"
#include "runtime/compile/flows.hpp"
#include "runtime/compile/path.hpp"

namespace etho {
namespace {

class NodeLowering final : public InputLowering<FlowLowering> {
 public:
  explicit NodeLowering(Reader& reader)
      : InputLowering(reader), unit_(reader.unit()), graph_(unit_.graph), flows_(unit_), continuations_(unit_) {
    for (const Node& node : graph_.nodes) {
      firstEntry_.push_back(code.label());
      for (size_t entry = 1; entry < node.entries.size(); ++entry) code.label();
    }
  }

  void lower() {
    const Label starts = code.label();
    if (unit_.callee != nullptr) runStartNodes(starts);
    for (group_ = 0; group_ < graph_.order.groups.size(); ++group_) {
      const std::span<const NodeId> group = graph_.order.groups[group_].of(graph_.order.nodes);
      if (!flows_.reaches(group[0])) continue;
      const Flows::Flow& flow = flows_.of(group[0]);
      code.setSite(unit_.firstSite + group[0]);
      continuation_ = continuations_.leadsTo(group_)
                          ? continuations_.resolve(group_, flow.frame, flows_.mayBreak(group_))
                          : Continuation{flow.end, flow.end};
      for (const NodeId id : group) lowerNode(id);
    }
    if (unit_.callee != nullptr) beginCall(starts);
    flows_.writeEnds();
  }

  void endReading() override { reader().endReading(); }

  uint32_t readParts(int input, std::vector<Operand>& parts) override {
    return reader().readParts(termOf(input), parts);
  }

  uint32_t readEventArguments(std::vector<Operand>& arguments) override {
    const size_t first = arguments.size();
    arguments.resize(first + event().width, code.integer(0));
    for (const NodeArgument& argument : node().with.of(graph_.arguments)) {
      const Operands value = reader().read(argument.term);
      std::copy(value.begin(), value.end(), &arguments[first + event().parameters[argument.index].offset]);
    }
    return node().subject.id;
  }

  uint32_t readSpawnArguments(std::vector<Operand>& arguments) override {
    SpawnPlan plan{static_cast<BehaviorId>(node().subject.id), {}};
    for (const NodeArgument& argument : node().with.of(graph_.arguments)) {
      for (const Operand slot : reader().read(argument.term)) arguments.push_back(slot);
      plan.variables.push_back(static_cast<VariableId>(argument.index));
    }
    unit_.shop.program.spawns.push_back(std::move(plan));
    return static_cast<uint32_t>(unit_.shop.program.spawns.size()) - 1;
  }

  Places variable() override { return path_ ? Places{openPath(path_->indexes.size())} : InputLowering::variable(); }

  void setVariable(std::optional<int> input) override {
    if (!path_ && input) return store(variable(), *input);
    const Operands value = input ? read(*input) : Operands{code.integer(0)};
    if (!path_) return code.assign(variable(), value, variableType());

    const Path::Index& last = path_->indexes.back();
    Operands arguments{keys_.back()};
    arguments.add(value);
    code.emit(last.whole.isMap() ? Op::MapSet : Op::ListSet, arguments, Places{openPath(keys_.size() - 1)}, last.offset)
        .type = last.whole;
  }

  Places output(int index) override {
    const std::optional<uint32_t> read = findOutput(index);
    return read ? unit_.outputs[*read].places : Places();
  }

  bool isRead(int output) const override { return findOutput(output).has_value(); }

  void provide(int index, const Operands& value) override {
    const std::optional<uint32_t> read = findOutput(index);
    if (!read) return;
    Unit::DataOutput& output = unit_.outputs[*read];
    const Type type = unit_.plan.outputs()[*read].type;
    if (!output.places.empty()) return code.assign(output.places, value, type);
    if (value[0].in(Space::Global)) {
      output.value = value;
      return;
    }
    // The flow cannot wait, so a register outside the frame can borrow the value.
    Places& borrowed = borrowed_.try_emplace(*read, code.registers().places(type)).first->second;
    code.copy(borrowed, value);
    output.value = borrowed;
  }

  void provideState(int index, Operand state) override {
    const std::optional<uint32_t> read = findOutput(index);
    if (!read) return;
    if (!unit_.plan.outputs()[*read].isRead) return code.copy(unit_.outputs[*read].places, {state});
    provide(index, {code.compute(Op::Pick, {state}, machine().stateNames)});
  }

  const Event& event() const override { return code.program().events[static_cast<EventId>(node().subject.id)]; }
  Places flowRegisters(const Progress& progress) override {
    Places places = flows_.addRegisters(flows_.of(id_), progress.type);
    noteProgress(progress, places);
    return places;
  }

  void noteProgress(const Progress& progress, const Operands& slots) override {
    if (!leadsToWait()) return;
    Kept kept{Kept::Kind::Progress, std::string(progress.name), progress.isState ? kText : progress.type, slots};
    kept.ifMissing = progress.ifMissing;
    if (progress.isState) {
      kept.form = Kept::Form::State;
      kept.machine = machine().id;
    }
    unit_.route()->nodes[id_].progress.push_back(unit_.ofSite(id_, std::move(kept)));
  }

  bool leadsToWait() const override { return unit_.routeId && unit_.waits.leadsToWait(graph_.order.groupOf[id_]); }

  Place memory(bool inverted) override {
    Kept kept{Kept::Kind::Memory, "on", kBool};
    kept.mask = toSlot(inverted);
    return unit_.memory(id_, std::move(kept));
  }

  Place timestamp() override { return unit_.memory(id_, {Kept::Kind::Memory, "time", kInt, {}, Kept::Form::Time}); }
  Press press() override { return unit_.shop.press(unit_.context, action()); }

  std::span<const ExecPort> wired() const override { return node().ports.of(graph_.ports); }
  bool hasThen() const override { return node().then.size != 0; }
  void run(const ExecPort& output) override { runPort(output, continuation_.breakTo); }
  void run(std::string_view output) override { runLoopBody(output, continuation_.breakTo); }
  void runElse() override { runWires(node().otherwise, continuation_.breakTo, "else"); }

  void runLoopBody(std::string_view output, Label breakTo) override {
    const auto port =
        std::find_if(wired().begin(), wired().end(), [&](const ExecPort& one) { return one.name == output; });
    if (port != wired().end()) return runPort(*port, breakTo);
    endReading();
    markForProbe(MarkKind::Pulse);
  }

  std::span<const ExecPort> entries() const override { return node().entries; }

  void enter(const ExecPort& entry) override {
    reader().beginNode(usesRoutines());
    code.bind(entryOf(id_, entry));
    code.emit(Op::Step);
    unit_.shop.mark();
    markForProbe(MarkKind::Node);
  }

  void listen(const Listening& listening) override {
    if (unit_.callee != nullptr) {
      code.bind(firstEntry_[id_]);
      return markForProbe(MarkKind::Node);
    }
    const Label entry = code.label();
    code.bind(entry);
    unit_.shop.mark();
    flows_.writeBeginning(flows_.of(id_));

    const Trigger trigger = node().type->trigger;
    if (trigger == Trigger::Rule) {
      unit_.ruleEntries[id_] = entry;
      return;
    }

    markForProbe(MarkKind::Node);
    Workshop& shop = unit_.shop;
    Listener listener{static_cast<uint32_t>(entry), listening.state, kFirstOrder + 1 + id_, code.site()};
    if (trigger == Trigger::Turn) listener.order += static_cast<uint32_t>(graph_.rules.size());  // Rule 4.8.
    if (listening.key) listener.filter = shop.program.key(*listening.key).filter;
    if (trigger == Trigger::ActionDown || trigger == Trigger::ActionUp) listener.filter = filterOf(action());
    if (trigger == Trigger::StateEntered && flows_.of(id_).waits) shop.machinesWithVisits.insert(machine().id);
    if (listening.catchesUp && machine().scope == Machine::Scope::Global)
      shop.addListener(graph_.behavior, Trigger::StateCaughtUp, node().subject.id, listener);
    if (trigger == Trigger::Timer) {
      shop.program.behaviors[graph_.behavior].timers.push_back({listening.period, listening.repeats, listener});
    } else {
      shop.addListener(graph_.behavior, trigger, node().subject.id, listener);
    }
  }

  void breakOut() override { code.jump(continuation_.breakTo); }

  void wait(WaitMode mode, std::initializer_list<Operand> inputs) override {
    reader().endReading();
    Instruction& wait = code.emit(Op::Wait, inputs, {}, flows_.of(id_).frame);
    wait.mode = static_cast<uint8_t>(mode);
    if (mode != WaitMode::Branches) wait.landmark = unit_.addStop(id_);
  }

  void skipThen() override {
    reader().endReading();
    code.jump(continuation_.next);
  }

  void fork(bool firstIsEnough) override {
    if (wired().empty()) return;
    const Label ended = code.label();
    Instruction& fork = code.emit(Op::Fork, {}, {}, flows_.of(id_).frame);
    fork.mode = firstIsEnough ? 1 : 0;
    fork.landmark = unit_.addStop(id_);
    for (const ExecPort& branch : wired()) {
      const bool isLast = &branch == &wired().back();
      const Label next = code.label();
      const Place address = code.registers().place();
      if (!isLast) code.emit(Op::Link, {}, {address}, static_cast<uint32_t>(next));
      code.emit(Op::Branch, {isLast ? code.integer(0) : address.read()});
      runPort(branch, ended);
      code.jump(ended);
      code.bind(next);
    }
    code.bind(ended);
    wait(WaitMode::Branches, {});
  }

  void call() override { lowerCall(id_, flows_.of(id_).frame, reader()); }

  void returnFromCall() override {
    std::vector<Assembler::Transfer> outputs;
    for (const NodeArgument& argument : node().with.of(graph_.arguments))
      outputs.push_back({unit_.variable(static_cast<VariableId>(argument.index)), reader().read(argument.term),
                         graph_.terms[argument.term].type});
    code.assign(outputs);
    reader().endReading();
    code.jump(flows_.of(id_).end);
  }

 private:
  const Node& node() const { return graph_.nodes[id_]; }
  uint32_t ownSite() const {
    return unit_.firstSite + static_cast<uint32_t>(graph_.nodes.size() + graph_.rules.size());
  }

  void markForProbe(MarkKind kind, uint32_t extra = 0) { unit_.shop.markForProbe(kind, unit_.firstSite + id_, extra); }

  void markWire(const std::string& port) {
    Program& program = unit_.shop.program;
    markForProbe(MarkKind::Wire, static_cast<uint32_t>(program.wirePorts.size()));
    program.wirePorts.push_back(port);
  }

  std::optional<uint32_t> findOutput(int index) const {
    const auto port = static_cast<uint32_t>(index);
    const uint32_t found = unit_.plan.firstOutputFrom(id_, port);
    const auto& reads = unit_.plan.outputs();
    if (found == reads.size() || reads[found].node != id_ || reads[found].port != port) return std::nullopt;
    return reads[found].isRead || !unit_.outputs[found].places.empty() ? std::optional(found) : std::nullopt;
  }

  Label entryOf(NodeId id, const ExecPort& entry) const {
    const std::vector<ExecPort>& all = graph_.nodes[id].entries;
    const auto found =
        std::partition_point(all.begin(), all.end(), [&](const ExecPort& one) { return one.value < entry.value; });
    return static_cast<Label>(static_cast<uint32_t>(firstEntry_[id]) + (found - all.begin()));
  }

  bool usesRoutines() const {
    bool uses = false;
    graph_.forEachInput(node(), [&](TermId term) { uses = uses || unit_.plan[term].usesRoutine; });
    return uses;
  }

  // Reads the indexes in the node's `variable`, which is its first input.
  void readPath() {
    const std::vector<Input>& inputs = node().type->inputs;
    path_ = !inputs.empty() && namesVariable(inputs[0].setting) && has(0) ? Path::of(graph_, termOf(0)) : std::nullopt;
    keys_.clear();
    for (size_t i = 0; path_ && i < path_->indexes.size(); ++i) keys_.add(reader().read(path_->indexes[i].key));
  }

  // The list or map that so many of those lead to.
  Place openPath(size_t count) {
    Place whole = unit_.variable(path_->variable)[path_->offset];
    for (size_t i = 0; i < count; ++i)
      whole = code.open(whole, path_->indexes[i].whole, keys_[i], path_->indexes[i].offset);
    return whole;
  }

  void moveTo(NodeId id) {
    id_ = id;
    setInputs(node().inputs, node().subject);
  }

  void describeNode() {
    Route::Node& described = unit_.route()->nodes[id_];
    described.id = unit_.waits.nameOf(id_);
    described.type = unit_.waits.typeOf(id_);
    described.junction = group_;
    described.frame = flows_.of(id_).frame;
    described.isEvent = node().is(NodeKind::Event);
  }

  void lowerNode(NodeId id) {
    moveTo(id);
    code.setSite(unit_.firstSite + id);
    if (leadsToWait()) describeNode();
    reader().beginNode(false);
    if (node().is(NodeKind::Exec) && !node().type->stateEntries) enter({});
    readPath();
    node().type->lower(*this);
    runWires(node().then, continuation_.breakTo, "then");
    code.jump(continuation_.next);
  }

  void runPort(const ExecPort& port, Label breakTo) {
    runWires(graph_.portWires[&port - graph_.ports.data()], breakTo, "out", port.name);
  }

  void runWires(Range wires, Label breakTo, std::string_view key, std::optional<std::string_view> port = {}) {
    reader().endReading();
    const auto portName = [&] { return concat(key, port ? "." : "", port.value_or("")); };
    for (const Wire& wire : wires.of(graph_.wires)) {
      if (code.program().probe) markWire(portName());
      const uint32_t group = graph_.order.groupOf[wire.target];
      if (wire.side != nullptr) {
        const NodeId from = id_;
        moveTo(wire.target);
        markForProbe(MarkKind::Node);
        wire.side->lower(*this);
        moveTo(from);
      } else if (group == group_) {
        code.jump(entryOf(wire.target, wire.entry));
      } else {
        continuations_.run(group, entryOf(wire.target, wire.entry), breakTo);
        if (!unit_.routeId || !unit_.waits.leadsToWait(group)) continue;
        const bool isBranch = port && node().type->moreExecOutputs == PortSource::Branches;
        continuations_.describe(
            group, {id_, wire.target, portName(), isBranch, static_cast<uint32_t>(&wire - &graph_.wires[wires.first])});
      }
    }
  }

  void runStartNodes(Label starts) {
    const Label end = flows_.ofCall().end;
    code.setSite(ownSite());
    code.bind(starts);
    if (unit_.isPure()) code.emit(Op::Step);
    unit_.shop.markForProbe(MarkKind::Pulse, ownSite());
    if (graph_.result != kAbsent) {
      reader().beginNode(unit_.plan[graph_.result].usesRoutine);
      reader().store(unit_.variable(graph_.function->outputs[0]), graph_.result);
      reader().endReading();
    }
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) {
      if (!flows_.reaches(id) || !graph_.nodes[id].is(NodeKind::Event)) continue;
      continuations_.run(graph_.order.groupOf[id], firstEntry_[id], end);
    }
    code.jump(end);
  }

  // Written last, when it is known what the nodes need cleared.
  void beginCall(Label starts) {
    code.setSite(ownSite());
    code.bind(unit_.callee->begun);
    flows_.writeBeginning(flows_.ofCall());
    for (const auto& [name, id] : code.program().behaviors[graph_.behavior].machines) {
      if (graph_.function != nullptr) break;
      const Machine& machine = unit_.machine(id);
      code.setState(machine, code.integer(machine.tree->start()), MoveMode::Start);
    }
    code.jump(starts);
    writeReset(unit_);
  }

  Unit& unit_;
  const Graph& graph_;
  Flows flows_;
  Continuations continuations_;
  std::vector<Label> firstEntry_;

  std::unordered_map<uint32_t, Places> borrowed_;
  uint32_t group_ = 0;
  NodeId id_ = 0;
  Continuation continuation_;
  std::optional<Path> path_;
  Operands keys_;
};

}  // namespace

void lowerNodes(Reader& reader) { NodeLowering(reader).lower(); }

}  // namespace etho
