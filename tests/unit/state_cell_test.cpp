// The types let nothing but setState write a machine's state (rule 5.1). These are facts of compile time.
#include <type_traits>

#include "runtime/store/crowd.hpp"
#include "runtime/store/set_state.hpp"

namespace etho::test {
namespace {

template <class Name>
constexpr bool kCanWriteThrough = requires(Row row, Name name) {
  row[name] = 0;
};

template <class T>
constexpr bool kCanMakeFromBraces = requires {
  T{};
};

// A machine's slots are cells, which anyone can read.
static_assert(std::is_same_v<decltype(Machine::leaves[0]), StateCell>);
static_assert(std::is_same_v<decltype(Machine::since[0]), StateCell>);
static_assert(std::is_same_v<decltype(Machine::history[0]), StateCell>);
static_assert(std::is_same_v<decltype(Machine::visit[0]), StateCell>);
static_assert(std::is_same_v<decltype(StateCell().read()), Operand>);

// Writing takes a Place, and neither a cell nor what is read from one can become a Place.
static_assert(kCanWriteThrough<Place> && !kCanWriteThrough<StateCell> && !kCanWriteThrough<Operand>);
static_assert(!std::is_constructible_v<Place, StateCell>);
static_assert(!std::is_constructible_v<Place, Operand>);
static_assert(!std::is_constructible_v<Place, Space, uint32_t>);

// Or it takes a key, which cannot be made here.
static_assert(!std::is_default_constructible_v<MoveKey>);
static_assert(kCanMakeFromBraces<Move> && !kCanMakeFromBraces<MoveKey>);

}  // namespace
}  // namespace etho::test
