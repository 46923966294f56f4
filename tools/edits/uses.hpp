// Finds each place where a graph names something: in settings, ports, wires, rules, expressions and texts.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "runtime/api/registry.hpp"
#include "tools/edits/parts.hpp"

namespace etho::tools {

struct NameUse {
  enum class Kind : uint8_t {
    Variable,    // One that no variable of the function hides.
    VariableOf,  // Of the behavior `owner`.
    Member,      // After a dot. Only the types say whether it is a field or another instance's variable.
    Event,
    Machine,
    State,  // Of the machine `owner`.
    Node,
    Call,  // Of a function or a struct.
  };

  Kind kind = Kind::Variable;
  std::string name;
  std::string owner = {};
  Token* token = nullptr;
  size_t offset = 0;  // In the token's text.
  bool inExpression = false;
  SourceValue* wire = nullptr;  // The target, output or input that says nothing without this name.
  size_t dotAt = 0;             // Of a member, in the file.
};

// Without a registry, it finds no use that depends on a node's type. `declared` are the functions and structs in sight.
std::vector<NameUse> findUses(const GraphSource& graph, const Registry* registry,
                              const std::set<std::string>& declared = {});

// Whether a function has an input, an output or a variable of this name.
bool hasVariable(SourceValue& function, std::string_view name);

// Collects changes to parts of texts, since each moves those after it.
class Splices {
 public:
  void replace(Token& token, size_t offset, size_t length, const std::string& text);
  void replace(Token& token, const std::string& text) { replace(token, 0, token.text.size(), text); }
  void replace(const NameUse& use, const std::string& text) { replace(*use.token, use.offset, use.name.size(), text); }
  void apply();

 private:
  std::map<Token*, std::map<size_t, std::pair<size_t, std::string>>> byToken_;
};

// Takes out the wires that have been dropped, and whatever that leaves empty.
void sweepWires(const GraphSource& graph);

}  // namespace etho::tools
