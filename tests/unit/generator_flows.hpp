// Writes a generated behavior's exec nodes, as chains of statements that keep to the draft's manner.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "tests/unit/generator_terms.hpp"

namespace etho::test {

class FlowWriter {
 public:
  using Targets = std::vector<std::string>;

  // Where a statement is entered, and the node whose `then` may go on from it.
  struct Piece {
    Piece(NodeDraft& start) : target(start.id), node(&start) {}
    Piece(std::string entry, NodeDraft* start = nullptr) : target(std::move(entry)), node(start) {}

    std::string target;
    NodeDraft* node;
  };

  FlowWriter(Draft& draft, TermWriter& terms) : draft_(draft), random_(draft.random), terms_(terms) {}

  void beginFlow(Manner manner);

  Targets chainOf(int length, const std::function<std::string()>& last = {});
  int work() const { return work_; }

  // Each is JSON: a list of targets; and the key "out", with chains for some of the names.
  std::string chain();
  std::string outputs(const std::vector<std::string>& names);

  NodeDraft& set(std::string_view variable, std::string_view expression);
  Piece onlyIf(std::string_view condition, const Targets& targets);

  // A call of an exec function, which may call itself `levels` times.
  NodeDraft& callOf(const FunctionPlan& function, std::string_view levels);

  // A condition that holds for about three of the scene's instances.
  std::string chosenFew();

 private:
  // Finished nodes that other wires may lead into as well.
  struct Finished {
    std::string target;
    Traits traits;
    int work;
  };

  struct Statement;

  static constexpr int kMostSharedWork = 60;

  Piece statement();
  Piece guarded(Traits traits, const std::function<Piece()>& write);
  std::string loopBody(Targets body = {});
  bool mayShare(const Finished& finished) const;
  std::string newCounter() { return concat("c", draft_.counters++); }

  // The statements.
  Piece mix();
  Piece readAround();
  Piece setPlain();
  Piece setReference();
  Piece setMap();
  Piece setGlobal();
  Piece setVariable(const VariablePlan& variable);
  Piece setLocal(bool (*holds)(Type));
  Piece changeList(const VariablePlan& list);
  Piece changeMap(const VariablePlan& map);
  Piece setField(const VariablePlan& variable);
  Piece draw();
  Piece branch();
  Piece sequence();
  Piece switchOnValue();
  Piece forRange();
  Piece forEach();
  Piece forEachEntry();
  Piece whileLoop();
  Piece jumpBack();
  Piece longLoop();
  Piece breakOut();
  Piece returnEarly();
  Piece remember();
  Piece useAction();
  Piece share();
  Piece stateBranch();
  Piece setLocalState();
  Piece setGlobalState();
  Piece setState(const MachinePlan& machine);
  Piece call();
  Piece callFunction();
  Piece log();
  Piece send();
  Piece broadcast();
  Piece spawn();
  Piece destroy();
  Piece delay();
  Piece busyDelay();
  Piece waitUntil();
  Piece waitForEvent();
  Piece tween();
  Piece fork();
  Piece setClock();
  Piece setTimeScale();
  Piece linger();
  Piece fail();

  // Each is JSON: a value, and two inputs that may be left out.
  std::string seconds();
  std::string busy();
  std::string timeout();

  // Mixes a float into the sum, and gives that node's id.
  std::string observe(std::string_view value);

  std::string stateOutputs(const MachinePlan& machine);
  std::vector<std::string> arguments(const std::vector<VariablePlan>& variables);

  Draft& draft_;
  Random& random_;
  TermWriter& terms_;
  std::vector<Finished> finished_;
  std::vector<std::string> sideEntries_;
  int forks_ = 0;  // Around this place. Their branches may neither return nor share a node that waits.
  bool hasLongLoop_ = false;
  int statementsLeft_ = 0;
  int repeats_ = 1;  // How often the loops around this place may run it,
  int work_ = 0;     // and a count of statements that takes that into account.
};

}  // namespace etho::test
