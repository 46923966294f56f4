// Wraps the functions that compile the maths nodes, so that each use is seen however a file spells it.
#include "tests/platforms/coverage.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "nodes/standard.hpp"
#include "runtime/api/lowering.hpp"
#include "schema/text.hpp"

namespace etho::test {
namespace {

// Whole families, and single nodes of others.
constexpr std::array kMaths = {"Maths",  "Angles", "Vectors",       "Rotation",  "Colours",
                               "Easing", "Random", "Format number", "Parse int", "Parse float"};

std::string describe(const NodeType& type, const Overload* overload) {
  if (overload == nullptr) return type.name;
  std::string inputs;
  for (const Type input : overload->inputs) inputs += concat(inputs.empty() ? "" : ", ", input.name());
  return concat(type.name, "(", inputs, ")");
}

std::string describe(const NodeType& type, std::string_view choice) { return concat(type.name, ": ", choice); }

}  // namespace

template <class Lower>
void Coverage::watch(Lower& lower, const NodeType& type, const Overload* overload) {
  if (!lower) return;
  unused_.insert(describe(type, overload));
  lower = [this, &type, overload, inner = lower](auto& node) {
    unused_.erase(describe(type, overload));
    for (int input = 0; input < std::ssize(type.inputs); ++input) {
      if (!type.inputs[input].choices.empty()) unused_.erase(describe(type, node.literal(input)->asText()));
    }
    return inner(node);
  };
}

Coverage::Coverage() : nodes_(standardNodes()) {
  for (const std::string_view name : kMaths) {
    const auto isNamed = [name](const NodeType& type) { return type.family == name || type.name == name; };
    if (std::ranges::none_of(nodes_.types(), isNamed))
      throw std::runtime_error(concat("there is no family or node called ", quote(name)));
    for (const NodeType& declared : nodes_.types()) {
      if (!isNamed(declared)) continue;
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): a registry offers no way to change a node.
      auto& type = const_cast<NodeType&>(declared);
      watch(type.lower, type, nullptr);
      for (Overload& overload : type.overloads) watch(overload.value, type, &overload);
      for (const Input& input : type.inputs) {
        for (const std::string& choice : input.choices) unused_.insert(describe(type, choice));
      }
    }
  }
}

}  // namespace etho::test
