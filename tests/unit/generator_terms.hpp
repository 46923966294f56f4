// Writes a generated behavior's expressions and pure nodes, from patterns in which a sign and a letter stand for a
// term:
//
//   $i  a new expression          b i f t 2 3 n  bool, int, float, text, vec2, vec3, instance
//   #i  the same one each time    T, L           the pattern's generic type, and a list of that
//   ~i  a data input, as JSON     B, I, C, S     the structs Body and Item, and the maps of counts and of stock
//                                 $!             a condition that comes true for a few instances after a while
#pragma once

#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/unit/generator_plan.hpp"

namespace etho::test {

struct NodeDraft {
  std::string id;
  std::string keys;
  std::vector<std::string> then;
};

// One behavior or function while it is being written.
struct Draft {
  // Ids sort in the order in which the nodes are added.
  NodeDraft& add(std::string_view type, std::string_view keys = "");

  std::string writeNodes() const;
  std::vector<std::string> declareCounters() const;

  Random& random;
  const ScenePlan& scene;
  const BehaviorPlan& behavior;
  std::vector<FunctionPlan> functions;  // Those that it may call.
  std::deque<NodeDraft> nodes{};
  int counters = 0;  // The ints c0, c1 and so on, which end loops.
  Manner manner{};   // What may be written here.
  Traits used = 0;   // What has been.
};

class TermWriter {
 public:
  explicit TermWriter(Draft& draft);

  std::string expand(std::string_view pattern, Type generic = kInt, int depth = 2);

  // The same, with many reads of the variable that it is about to be stored in.
  std::string expandFor(const VariablePlan& variable, std::string_view pattern);

  // A call of a pure function, which may call itself `levels` times.
  std::string callOf(const FunctionPlan& function, std::string_view levels, int depth);

  // Pure nodes that any later term may read, unless they read the outputs of the present flow.
  void addPureNode();
  void addTower();

  // Lets the rest of the flow read a data output.
  void offer(std::string expression, Type type) { ofFlow_.push_back({std::move(expression), type}); }
  void offer(const NodeDraft& node, const std::vector<VariablePlan>& outputs, int chance);
  void endFlow() { ofFlow_.clear(); }

 private:
  struct Leaf {
    std::string expression;
    Type type;
    Traits traits = 0;
  };

  std::string expression(Type type, int depth);
  std::string input(Type type, int depth);
  std::string leaf(Type type);
  std::optional<std::string> leafAmong(const std::vector<Leaf>& leaves, Type type);
  std::string constant(Type type);
  std::string doom();
  std::optional<std::string> anyCall(Type type, int depth);
  void addPublicVariables();

  // `write` adds pure nodes, and returns the one to be read.
  template <class Write>
  void share(Type type, Write write);

  Draft& draft_;
  Random& random_;
  std::vector<Leaf> ofBehavior_;
  std::vector<Leaf> ofPureNodes_;
  std::vector<Leaf> ofFlow_;
  const VariablePlan* focus_ = nullptr;
  int doomsday_;
};

}  // namespace etho::test
