#include "runtime/vm/columns.hpp"

#include "runtime/code/operations.hpp"

namespace etho {
namespace {

// With so few lanes, going through them one by one touches less memory.
constexpr int kFewLanes = 3;

template <class Holds>
Mask lanesWhere(Holds holds) {
  Mask found = 0;
  for (int lane = 0; lane < kLanes; ++lane) found |= kLaneBits.lanes[lane] & (Mask{0} - static_cast<Mask>(holds(lane)));
  return found;
}

template <class ValueOf>
void writeAll(Slot* column, ValueOf valueOf) {
  ETHO_INDEPENDENT_LANES
  for (int lane = 0; lane < kLanes; ++lane) column[lane] = valueOf(lane);
}

template <class ValueOf>
void writeEach(Slot* column, Mask lanes, ValueOf valueOf) {
  forEachLane(lanes, [&](int lane) { column[lane] = valueOf(lane); });
}

template <bool kKeepIdle, class ValueOf>
void write(Slot* column, Mask lanes, ValueOf valueOf) {
  if (countLanes(lanes) <= kFewLanes) return writeEach(column, lanes, valueOf);
  if (!kKeepIdle || lanes == kAllLanes) return writeAll(column, valueOf);
  writeAll(column, [&](int lane) { return ifActive(lanes, lane, valueOf(lane), column[lane]); });
}

template <class Body, bool kKeepIdle>
Mask compute(Slot* result, const Slot* a, const Slot* b, Mask lanes) {
  using Op = Operation<Body>;
  [[maybe_unused]] const auto exact = [=](int lane) { return Op::onSlots(a[lane], b[lane]); };
  using A = typename Op::A;
  if constexpr (Op::kHasQuick) {
    const Mask quick =
        lanes & lanesWhere([=](int lane) { return Body::isQuick(fromSlot<A>(a[lane]), fromSlot<A>(b[lane])); });
    if (quick == lanes) {
      write<kKeepIdle>(result, lanes,
                       [=](int lane) { return toSlot(Body::quick(fromSlot<A>(a[lane]), fromSlot<A>(b[lane]))); });
      return 0;
    }
  }
  const Mask failing = Op::kCanFail ? lanes & lanesWhere([=](int lane) { return Op::fails(a[lane], b[lane]); }) : 0;
  if constexpr (Op::kHasQuick) {
    writeEach(result, lanes & ~failing, exact);
  } else {
    write<kKeepIdle>(result, lanes,
                     [=](int lane) { return Op::onSlots(Op::fails(a[lane], b[lane]) ? 0 : a[lane], b[lane]); });
  }
  return failing;
}

template <class Body>
Mask test(Slot* /*result*/, const Slot* a, const Slot* b, Mask lanes) {
  using A = typename Operation<Body>::A;
  return lanes & lanesWhere([=](int lane) { return Body::apply(fromSlot<A>(a[lane]), fromSlot<A>(b[lane])); });
}

void fillLanes(Slot* column, Slot value, Mask lanes) {
  write<true>(column, lanes, [=](int /*lane*/) { return value; });
}

void copyLanes(Slot* to, const Slot* from) { *reinterpret_cast<Column*>(to) = *reinterpret_cast<const Column*>(from); }

void blendLanes(Slot* to, const Slot* from, Mask lanes) {
  write<true>(to, lanes, [=](int lane) { return from[lane]; });
}

Mask findLanes(const Slot* column, Slot value) {
  return lanesWhere([=](int lane) { return column[lane] == value; });
}

Mask countUp(Slot* index, const Slot* end, Mask lanes) {
  lanes &= lanesWhere([=](int lane) { return index[lane] + 1 != end[lane]; });
  write<true>(index, lanes, [=](int lane) { return index[lane] + 1; });
  return lanes;
}

}  // namespace

ColumnFunction columnOperation(Op op, bool keepIdle, InstructionSet set) {
  return withOperation(op, [=]<class Body>(Body /*body*/) {
    return keepIdle ? buildFor<compute<Body, true>>(set) : buildFor<compute<Body, false>>(set);
  });
}

ColumnFunction columnTest(Op comparison, InstructionSet set) {
  return withOperation(comparison, [=]<class Body>(Body /*body*/) -> ColumnFunction {
    if constexpr (std::is_same_v<typename Operation<Body>::Result, bool>) {
      return buildFor<test<Body>>(set);
    } else {
      return nullptr;
    }
  });
}

ColumnTools::ColumnTools(InstructionSet set)
    : fill(buildFor<fillLanes>(set)),
      copy(buildFor<copyLanes>(set)),
      blend(buildFor<blendLanes>(set)),
      lanesWith(buildFor<findLanes>(set)),
      sameLanes(columnTest(Op::EqualInt, set)),
      next(buildFor<countUp>(set)) {}

}  // namespace etho
