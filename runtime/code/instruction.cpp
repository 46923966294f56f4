#include "runtime/code/instruction.hpp"

#include "runtime/code/operations.hpp"
#include "runtime/value/text_form.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

struct Rows : OpInfo {
#define ETHO_OPERATION(name) {#name, Reach::Own, Operation<operation::name>::kCanFail ? kFails : kPure},
#define ETHO_ACTION(name, reach, traits) {#name, Reach::reach, traits},
#define ETHO_CONTROL_ROW(name, traits) {#name, Reach::Own, traits},
  static constexpr OpInfo kRows[] = {ETHO_OPERATIONS(ETHO_OPERATION) ETHO_ACTIONS(ETHO_ACTION)
                                         ETHO_CONTROL(ETHO_CONTROL_ROW)};
#undef ETHO_OPERATION
#undef ETHO_ACTION
#undef ETHO_CONTROL_ROW
};

}  // namespace

const OpInfo& info(Op op) { return Rows::kRows[static_cast<size_t>(op)]; }

void operation::ToInt::fail(double a) { throw Fault(ErrorCode::OutOfRange, concat("no int can hold ", floatText(a))); }

void operation::ToDuration::fail(double /*a*/) { throw Fault(ErrorCode::OutOfRange, "the duration is nan"); }

void operation::Division::fail(Int a, Int /*b*/) {
  throw Fault(ErrorCode::DivisionByZero, concat("cannot divide the int ", a, " by 0"));
}

}  // namespace etho
