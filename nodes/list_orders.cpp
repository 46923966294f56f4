// The nodes that put a list's items in order, or choose among them by it.
#include <algorithm>
#include <bit>
#include <cmath>

#include "nodes/sequences.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

constexpr Slot kSignBit = Slot{1} << 63U;
constexpr Slot kNanRank = ~Slot{0};

// What items are compared by: one of their slots.
struct Order {
  // A text, or bits that are in the order of their numbers. A nan comes last in either direction, and -0 is 0.
  Slot rankOf(Slot value) const {
    if (key == kText) return value;
    Slot rank = value ^ kSignBit;
    if (key == kFloat) {
      const auto number = fromSlot<double>(value);
      if (std::isnan(number)) return kNanRank;
      rank = number < 0 ? ~value : value | kSignBit;
    }
    return descending ? ~rank : rank;
  }

  std::strong_ordering compareTexts(Slot a, Slot b) const {
    return descending ? textOf(b) <=> textOf(a) : textOf(a) <=> textOf(b);
  }
  std::strong_ordering compare(Slot a, Slot b) const { return key == kText ? compareTexts(a, b) : a <=> b; }

  // The work of looking at a value once.
  uint64_t weightOf(Slot value) const { return 1 + (key == kText ? sizeOf(value) : 0); }

  Type key;
  bool descending = false;
  uint64_t offset = 0;
};

// Owns a list until a procedure ends, even by a fault.
class Scratch {
 public:
  explicit Scratch(Heap& heap) : heap_(heap) {}
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() { heap_.release(list); }

  Slot list = 0;

 private:
  Heap& heap_;
};

struct Ranked {
  Slot rank;
  uint64_t index;
};

// The items of a list that is not empty, in order. No two tie, and the fuel is charged beforehand, so nothing depends
// on how the standard library sorts.
std::span<Ranked> rankItems(ProcedureCall& call, Scratch& scratch, Slot list, Type item, const Order& order) {
  const uint64_t size = sizeOf(list);
  const std::span ranked(reinterpret_cast<Ranked*>(reserve(call, scratch.list, kVec2.list(), size).slots()), size);
  uint64_t weight = 0;
  for (uint64_t index = 0; index < size; ++index) {
    const Slot value = objectAt(list)->slots()[index * item.width() + order.offset];
    ranked[index] = {order.rankOf(value), index};
    weight += order.weightOf(value);
  }
  call.fuel.chargeItems(times(weight, std::bit_width(size)));
  const auto sortBy = [&](auto compare) {
    std::sort(ranked.begin(), ranked.end(), [&](const Ranked& a, const Ranked& b) {
      const std::strong_ordering found = compare(a.rank, b.rank);
      return std::is_eq(found) ? a.index < b.index : std::is_lt(found);
    });
  };
  if (order.key == kText) {
    sortBy([&](Slot a, Slot b) { return order.compareTexts(a, b); });
  } else {
    sortBy(std::compare_three_way());
  }
  return ranked;
}

void gather(ProcedureCall& call, Slot& owner, Slot list, Type item, std::span<const Ranked> chosen) {
  Object& result = reserve(call, owner, item.list(), chosen.size());
  for (const Ranked& one : chosen) appendItems(result, itemAt(list, one.index, item.width()), 1);
}

void sortInto(ProcedureCall& call, Slot& owner, Slot list, Type item, const Order& order) {
  Scratch ranks(*call.heap);
  if (sizeOf(list) > 0) gather(call, owner, list, item, rankItems(call, ranks, list, item, order));
}

template <const Type& kKey>
void sorted(ProcedureCall& call) {
  sortInto(call, call.output(0), call.input(0), kKey, {kKey, call.input(1) != 0});
}

template <const Type& kKey>
void sortVariable(ProcedureCall& call) {
  Scratch result(*call.heap);
  sortInto(call, result.list, call.output(0), call.instruction.type, {kKey, call.input(0) != 0, call.input(1)});
  std::swap(call.output(0), result.list);
}

void lowerSort(FlowLowering& node) {
  Procedure procedure{"List sort", sortVariable<kInt>};
  if (node.generic() == kFloat) procedure.run = sortVariable<kFloat>;
  if (node.generic() == kText) procedure.run = sortVariable<kText>;
  const Operands arguments{node.read(1)[0], node.code.integer(node.fieldOffset())};
  node.code.run(Op::Build, procedure, arguments, node.variable(), node.variableType().item());
}

template <const Type& kItem>
void unique(ProcedureCall& call) {
  const Slot list = call.input(0);
  if (sizeOf(list) == 0) return;
  const Order order{kItem};
  Scratch ranks(*call.heap);
  const std::span<Ranked> ranked = rankItems(call, ranks, list, kItem, order);
  const auto end = std::unique(ranked.begin(), ranked.end(), [&](const Ranked& a, const Ranked& b) {
    return std::is_eq(order.compare(a.rank, b.rank)) && (kItem != kFloat || a.rank != kNanRank);
  });
  std::sort(ranked.begin(), end, [](const Ranked& a, const Ranked& b) { return a.index < b.index; });
  gather(call, call.output(0), list, kItem, {ranked.begin(), end});
}

template <const Type& kItem, bool kLargest>
void extreme(ProcedureCall& call) {
  const std::span<const Slot> items = itemSlots(call.input(0), kItem);
  if (items.empty()) {
    throw Fault(ErrorCode::OutOfRange, concat("an empty list has no ", kLargest ? "largest" : "smallest", " item"),
                "test with is_empty()");
  }
  const Order order{kItem, kLargest};
  uint64_t weight = 0;
  for (const Slot item : items) weight += order.weightOf(item);
  call.fuel.chargeItems(weight);
  call.output(0) = *std::min_element(items.begin(), items.end(), [&](Slot a, Slot b) {
    return std::is_lt(order.compare(order.rankOf(a), order.rankOf(b)));
  });
}

template <bool kLargest>
void declareExtreme(NodeDeclaration node) {
  node.in("list")
      .inspects({kInt.list()}, kInt, extreme<kInt, kLargest>)
      .inspects({kFloat.list()}, kFloat, extreme<kFloat, kLargest>)
      .inspects({kText.list()}, kText, extreme<kText, kLargest>);
}

}  // namespace

void declareListOrders(Registry& nodes) {
  nodes
      .exec("List sort",
            "Sorts a list variable by its items, or by a field of them: ints, floats or texts. "
            "Equal items keep their order, and nan goes last.")
      .setting("variable", Setting::ListVariable)
      .input("descending", kBool)
      .byDefault(false)
      .setting("field", Setting::Field)
      .ifAbsent("the whole item")
      .accepts({kInt.list(), kBool, kText})
      .accepts({kFloat.list(), kBool, kText})
      .accepts({kText.list(), kBool, kText})
      .lower(lowerSort);

  nodes.pure("Sorted", "A list in the order that List sort would give it.")
      .in("list", "descending")
      .byDefault(false)
      .builds({kInt.list(), kBool}, kInt.list(), sorted<kInt>)
      .builds({kFloat.list(), kBool}, kFloat.list(), sorted<kFloat>)
      .builds({kText.list(), kBool}, kText.list(), sorted<kText>);

  nodes.pure("Unique", "A list without the items that equal an earlier one.")
      .in("list")
      .builds({kInt.list()}, kInt.list(), unique<kInt>)
      .builds({kFloat.list()}, kFloat.list(), unique<kFloat>)
      .builds({kText.list()}, kText.list(), unique<kText>)
      .builds({kInstance.list()}, kInstance.list(), unique<kInstance>);

  declareExtreme<false>(
      nodes.pure("Smallest", "A list's smallest item; nan only if all are. An empty list stops the run."));
  declareExtreme<true>(
      nodes.pure("Largest", "A list's largest item; nan only if all are. An empty list stops the run."));
}

}  // namespace etho
