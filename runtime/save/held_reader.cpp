#include "runtime/save/held_reader.hpp"

namespace etho {
namespace {

std::optional<Move> findMove(const Restoring& restoring, Part saved, Row row) {
  const Machine* machine = restoring.machine(row.instance().behavior(), saved["machine"].text());
  if (machine == nullptr) return std::nullopt;
  if (machine->scope == Machine::Scope::Global && audienceOf(machine->catchingUp, row.instance().behavior()) == nullptr)
    return std::nullopt;
  const auto state = [&](std::string_view key) {
    return saved[key].isNull() ? kNoState : restoring.state(*machine, saved[key].text());
  };
  const std::optional<StateId> from = state("from");
  const std::optional<StateId> to = state("to");
  const std::optional<StateId> stays = state("stays");
  const auto isInside = [&](std::optional<StateId> inner) {
    return inner && (inner == kNoState || machine->tree->contains(*stays, *inner));
  };
  if (!stays || !isInside(from) || !isInside(to)) return std::nullopt;
  return Move{machine,
              *from,
              *to,
              (*machine->tree)[*stays].depth,
              state("previous").value_or(kNoState),
              state("next").value_or(kNoState)};
}

// A visit goes on while its cell holds the number of the move that began it.
void numberMove(Restoring& restoring, Part visits, Row row, Move& move) {
  Store& store = restoring.store;
  const Machine& machine = *move.machine;
  const Cells cells = machine.scope == Machine::Scope::Local ? Cells::of(row) : Cells::ofGlobals(store);
  move.number = store.nextMoveNumber();
  for (const Part name : visits.items()) {
    const std::optional<StateId> state = restoring.state(machine, name.text());
    if (!state || !machine.tracksVisits() || !store.isActive(machine, row, *state)) continue;
    Slot& cell = cells[machine.visit[(*machine.tree)[*state].level].read()];
    if (cell != 0) move.number = cell;  // Many instances can have missed one entry of a global machine.
    cell = move.number;
  }
}

}  // namespace

void readHeld(Restoring& restoring, ValueReader& values, const WaitReader& waits) {
  Store& store = restoring.store;
  for (const Part suspended : restoring.root["suspended"].items()) {
    const Row row = restoring.row(suspended["of"]);
    if (!row) continue;
    for (const Part saved : suspended["moves"].items()) {
      if (std::optional<Move> move = findMove(restoring, saved, row)) {
        numberMove(restoring, saved["visits"], row, *move);
        store.hold({*move, row});
      } else {
        ++restoring.findings.loss(
            concat(restoring.program.behaviors[row.instance().behavior()].name, ".", saved["machine"].text()),
            "a suspended instance had still to hear a move whose states have changed");
      }
    }
    for (const Part saved : suspended["completions"].items()) {
      const WaitId wait = waits.waitAt(saved["wait"]);
      if (wait == 0) continue;
      if (store.schedule[wait].kind != Wait::Kind::Host || store.schedule[wait].owner != row.instance())
        saved["wait"].fail("this is no pending call of the same instance");
      const std::vector<Kept> outputs = keptOf(store.completionOf(wait));
      Binding(restoring, values, std::nullopt, saved["outputs"], pointersTo(outputs))
          .readAll({store.putBackCompletion(wait)});
    }
  }
}

}  // namespace etho
