// What a data input says (rules 3.1 and 3.6): a literal, a wire, an expression or a text with expressions in it.
// All four become a flat run of items in postfix order, so nothing that reads them needs to recurse.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "schema/json.hpp"
#include "schema/reporter.hpp"

namespace etho {

struct ExpressionItem {
  enum class Kind : uint8_t {
    Invalid,  // Already reported.
    Literal,  // `json` itself.
    Bool,
    Int,
    Float,
    Quoted,  // `name`, in which '' stands for '.
    Plain,   // `name`, in which {{ and }} stand for { and }.
    None,
    Variable,
    Output,  // Of the node `name`; `port` may be empty.
    Call,
    Operator,   // `name` is the node that it stands for, and `port` its spelling.
    Component,  // .x, .hp and the like, as `name`.
    Named,      // An argument for the input `name`.
    List,
    Join,
  };

  Kind kind = Kind::Invalid;
  uint32_t operands = 0;
  std::string_view name;
  std::string_view port;
  union {
    int64_t integer = 0;
    double number;
  };
  const Json* json = nullptr;  // The value in which the item is written,
  uint32_t offset = 0;         // and its part of that value's text; `length` is 0 for the whole.
  uint32_t length = 0;

  Location location() const { return length == 0 ? json->location() : json->locate(offset, length); }

  // The value of a Quoted or Plain item.
  std::string text() const;
};

using Expression = std::vector<ExpressionItem>;

// Each appends exactly one expression to `out`: after an error, a lone Invalid item.
void parseInput(const Json& input, Expression& out, Reporter& reporter);
void parseExpression(const Json& text, Expression& out, Reporter& reporter);

}  // namespace etho
