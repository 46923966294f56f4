#include "runtime/compile/reader.hpp"
#include <algorithm>
#include "runtime/compile/call_lowering.hpp"

namespace etho {
namespace {

using Kind = Term::Kind;

// While it lives, instructions belong to the node in which a term is written.
class AtSiteOfTerm {
 public:
  AtSiteOfTerm(const Unit& unit, const Term& term)
      : code_(unit.shop.code), before_(code_.setSite(unit.firstSite + term.site)) {}
  AtSiteOfTerm(const AtSiteOfTerm&) = delete;
  AtSiteOfTerm& operator=(const AtSiteOfTerm&) = delete;
  ~AtSiteOfTerm() { code_.setSite(before_); }

 private:
  Assembler& code_;
  uint32_t before_;
};

}  // namespace

void Reader::beginNode(bool usesRoutines) {
  usesRoutines_ = usesRoutines;
  open_ = false;
  owners_ = 0;
  drop_.reset();
}

void Reader::beginReading() {
  if (std::exchange(open_, true)) return;
  ++reading_;
  if (usesRoutines_) code_.emit(Op::AddInt, {counter(), code_.integer(1)}, {counter()});
}

Place Reader::addRegister() {
  return unit_.interruptsItself() ? code_.addToFrame(unit_.callee->frame, kInt)[0] : code_.registers().place();
}
Place Reader::addOwner() {
  return unit_.interruptsItself() ? code_.addToFrame(unit_.callee->frame, kText)[0] : code_.addOwner();
}

Place Reader::counter() {
  if (!counter_) counter_ = addRegister();
  return *counter_;
}

void Reader::endReading() {
  open_ = false;
  if (owners_ == 0) return;
  if (drop_ && drop_->outputs == owners_) return code_.repeat(*drop_);
  drop_ = code_.emit(Op::Drop, std::span<const Operand>(), std::span(pool_).first(owners_));
}

Place Reader::owner() {
  if (inRoutine_) return addOwner();  // It keeps its value until the routine runs again.
  if (owners_ == pool_.size()) pool_.push_back(addOwner());
  return pool_[owners_++];
}

const Operands* Reader::known(TermId term) const {
  const auto found = unit_.plan[term].shared ? known_.find(term) : known_.end();
  if (found == known_.end() || found->second.reading != reading_) return nullptr;
  return code_.alwaysPasses(found->second.position) ? &found->second.value : nullptr;
}

Operands Reader::read(TermId term) {
  beginReading();
  if (const Operands* value = known(term)) return *value;
  Operands value = unit_.plan[term].routine ? callRoutine(term) : evaluate(term);
  if (unit_.plan[term].shared) known_[term] = {value, code_.position(), reading_};
  return value;
}

Operands Reader::evaluate(TermId id) {
  const Graph& graph = unit_.graph;
  const Term& term = graph.terms[id];
  const std::span<const TermId> operands = term.operands.of(graph.operands);
  const AtSiteOfTerm site(unit_, term);
  switch (term.kind) {
    case Kind::Constant: return unit_.shop.constant(graph.constants[term.index]);
    case Kind::Variable: return unit_.variable(static_cast<VariableId>(term.subject.id));
    case Kind::Parameter:
      return code_.program().events[static_cast<EventId>(term.subject.id)].parameters[term.index].read();
    case Kind::Component:
      if (const Type whole = graph.terms[operands[0]].type; whole.isVector())
        return {code_.component(read(operands[0]), whole, term.index)};
      return read(operands[0]).part(term.index, term.type);
    case Kind::Peek: {
      const Places value = code_.temporaries(term.type);
      code_.emit(Op::Peek, read(operands[0]), value, term.subject.id);
      return value;
    }
    case Kind::Sender: return {kSender};
    case Kind::Call: return lowerCall(term, *this);
    case Kind::ToFloat: return {code_.compute(Op::ToFloat, {read(operands[0])[0]})};
    case Kind::Output: {
      const Operands value = unit_.outputs[unit_.plan[id].output].value;
      return value.empty() ? code_.constant(Value::defaultOf(term.type)) : value;
    }
    case Kind::Join: {
      const Place text = owner();
      join(text, id);
      return {text};
    }
    case Kind::List: {
      std::vector<Operand> items;
      for (const TermId item : operands) {
        for (const Operand slot : read(item)) items.push_back(slot);
      }
      const Places list{owner()};
      code_.emit(Op::MakeList, items, list).type = term.type;
      return list;
    }
    default: return evaluateNode(term);
  }
}

Operands Reader::evaluateNode(const Term& term) {
  InputLowering<Lowering> node(*this);
  node.setInputs(term.operands, term.subject);
  if (term.overload->value) return term.overload->value(node);
  const Place result = code_.temporary();
  const Label done = code_.label();
  code_.copy({result}, {code_.integer(0)});
  term.overload->test(node, false, done);
  code_.copy({result}, {code_.integer(1)});
  code_.bind(done);
  return {result};
}

void Reader::jumpIf(TermId term, bool outcome, Label label) {
  beginReading();
  const Term& condition = unit_.graph.terms[term];
  if (condition.kind == Kind::Node && condition.overload->test && isWrittenOut(term)) {
    const AtSiteOfTerm site(unit_, condition);
    InputLowering<Lowering> node(*this);
    node.setInputs(condition.operands, condition.subject);
    condition.overload->test(node, outcome, label);
  } else if (condition.kind != Kind::Constant) {
    code_.jumpIf(read(term)[0], outcome, label);
  } else if (unit_.graph.constants[condition.index].asBool() == outcome) {
    code_.jump(label);
  }
}

void Reader::store(const Places& to, TermId term) {
  beginReading();
  const Term& value = unit_.graph.terms[term];
  const bool storesItself = value.kind == Kind::Join || (value.kind == Kind::Node && value.overload->into);
  if (!storesItself || !isWrittenOut(term) || unit_.plan[term].shared) return code_.assign(to, read(term), value.type);

  const AtSiteOfTerm site(unit_, value);
  if (value.kind == Kind::Join) return join(to[0], term);  // So that `text + more` can grow where it is.
  InputLowering<Lowering> node(*this);
  node.setInputs(value.operands, value.subject);
  value.overload->into(node, to);
}

void Reader::join(Place to, TermId term) {
  std::vector<Operand> parts;
  std::vector<Type> types;
  for (const TermId part : unit_.graph.terms[term].operands.of(unit_.graph.operands)) gatherParts(part, parts, types);
  code_.emit(Op::Join, parts, Places{to}, addFormat(std::move(types)));
}

uint32_t Reader::readParts(TermId term, std::vector<Operand>& parts) {
  beginReading();
  std::vector<Type> types;
  gatherParts(term, parts, types);
  return addFormat(std::move(types));
}

void Reader::gatherParts(TermId id, std::vector<Operand>& parts, std::vector<Type>& types) {
  const Term& term = unit_.graph.terms[id];
  if (term.kind == Kind::Join && isWrittenOut(id)) {
    for (const TermId part : term.operands.of(unit_.graph.operands)) gatherParts(part, parts, types);
    return;
  }
  for (const Operand slot : read(id)) parts.push_back(slot);
  types.push_back(term.type);
}

uint32_t Reader::addFormat(std::vector<Type> types) {
  auto& formats = unit_.shop.program.formats;
  if (formats.empty() || formats.back() != types) formats.push_back(std::move(types));
  return static_cast<uint32_t>(formats.size()) - 1;
}

Operands Reader::callRoutine(TermId term) {
  const auto [entry, isNew] = routineOf_.try_emplace(term, routines_.size());
  if (isNew) {
    Places result(unit_.graph.terms[term].type.width());
    std::generate(result.begin(), result.end(), [this] { return addRegister(); });
    routines_.push_back({term, {code_.label(), addRegister()}, addRegister(), result});
  }
  const Routine& routine = routines_[entry->second];
  const Label done = code_.label();
  code_.jumpIf({Op::EqualInt, routine.reading, counter()}, true, done);
  code_.call(routine.code.entry, routine.code.link);
  code_.bind(done);
  return routine.result;
}

void Reader::writeRoutines() {
  inRoutine_ = true;
  for (size_t next = 0; next < routines_.size(); ++next) {  // NOLINT(modernize-loop-convert): it grows meanwhile.
    const Routine routine = routines_[next];
    const AtSiteOfTerm site(unit_, unit_.graph.terms[routine.term]);
    beginNode(false);
    beginReading();
    code_.bind(routine.code.entry);
    code_.copy(routine.result, evaluate(routine.term));
    code_.copy({routine.reading}, {counter()});
    code_.emit(Op::Return, {routine.code.link});
  }
}

}  // namespace etho
