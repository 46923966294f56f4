#include "runtime/save/capture.hpp"
#include "runtime/save/wait_writer.hpp"

namespace etho {
namespace {

class WorldWriter {
 public:
  WorldWriter(Store& store, Writer& out)
      : store_(store), program_(store.program), out_(out), kept_(store, out), waits_(store, out, kept_) {}

  void write() {
    out_.key("seed").integer(store_.seed);
    out_.key("serial").count(store_.serial);
    out_.key("occasion").count(store_.read(kOccasion));
    if (!out_.onlyHashes()) out_.key("tokens").count(store_.tokens.issued());
    writeClocks();
    out_.key("globals");
    kept_.writeAll(program_.saveMap.globals, Cells::ofGlobals(store_), 0);
    out_.key("behaviors").list(0, [&] {
      for (const auto& [name, id] : program_.behaviorsByName) writeCrowd(id);
    });
    out_.key("names").objectsOf(store_.names.groups(), [&](const InstanceNames::Group& group) {
      out_.key("name").text(group.name);
      instance("first", group.first);
      if (group.count) out_.key("count").count(*group.count);
    });
    out_.key("input").object([&] { writeInput(); });
    waits_.write();
    out_.key("suspended").list(0, [&] {
      for (const auto& [name, id] : program_.behaviorsByName)
        store_.crowds[id].forEachRow([&](Row row) { writeSuspension(row); });
    });
    out_.key("structs");
    kept_.writeStructs();
  }

 private:
  void instance(std::string_view key, Instance instance) {
    out_.key(key);
    kept_.instance(instance);
  }

  void writeClocks() {
    const Clocks::State& state = store_.clocks.state();
    out_.key("clocks").objectsOf(program_.clocksByName, [&](const auto& entry) {
      out_.key("name").text(entry.first);
      out_.key("time").integer(store_.now(entry.second));
      out_.key("scale").real(state.clocks[entry.second].scale);
      out_.key("paused").boolean(state.clocks[entry.second].paused);
    });
    out_.key("time_scales").list(state.scaled.size(), [&] {
      for (const auto& entry : state.scaled) {
        const Time now = store_.now(program_.behaviors[entry.first.behavior()].clock);
        if (entry.second.until <= now) continue;
        out_.object([&] {
          instance("of", entry.first);
          out_.key("scale").real(entry.second.scale);
          if (entry.second.until != kNever) out_.key("for").integer(entry.second.until - now);
        });
      }
    });
  }

  void writeCrowd(BehaviorId id) {
    const Crowd& crowd = store_.crowds[id];
    if (crowd.size() == 0) return;
    const Behavior& behavior = program_.behaviors[id];
    const SaveMap::Behavior& map = program_.saveMap.behaviors[static_cast<size_t>(id)];
    const auto column = [&](std::string_view key, auto write) {
      out_.key(key).list(crowd.size(), [&] { crowd.forEachRow(write); });
    };
    out_.object([&] {
      out_.key("name").text(behavior.name);
      column("serials", [&](Row row) { out_.count(row.instance().serial()); });
      column("random", [&](Row row) { out_.count(row.read(kRandomState)); });
      out_.key("keeps").objectsOf(map.kept, [&](const Kept& kept) {
        kept_.declare(kept);
        out_.key("values");
        kept_.writeColumn(kept, crowd, store_.now(behavior.clock));
      });
      out_.key("timers").objectsOf(behavior.timers, [&](const Timer& timer) {
        out_.key("node").text(program_.sites[timer.listener.site].node);
        out_.key("period").integer(timer.period);
      });
    });
  }

  void writeHearers(Clocks::Set clocks) {
    out_.key("clocks").list(0, [&] {
      for (const auto& [name, id] : program_.clocksByName) {
        if (Clocks::has(clocks, id)) out_.text(name);
      }
    });
  }

  void writeInput() {
    const InputState& input = store_.input;
    out_.key("keys").objectsOf(input.keysDown, [&](const auto& entry) {
      out_.key("key").text(entry.first);
      writeHearers(entry.second);
    });
    out_.key("actions").objectsOf(program_.actionsByName, [&](const auto& entry) {
      out_.key("action").text(entry.first);
      out_.key("held_by_host").boolean(input.actions[entry.second].heldByHost);
      writeHearers(input.actions[entry.second].heardBy);
    });
    out_.key("axes").objectsOf(program_.axesByName, [&](const auto& entry) {
      out_.key("axis").text(entry.first);
      out_.key("value").real(input.hostAxes[entry.second]);
    });
    out_.key("releases").objectsOf(input.missed, [&](const InputState::Release& release) {
      if (release.trigger == Trigger::KeyUp) {
        out_.key("key").text(release.key);
      } else {
        out_.key("action").text(program_.actions[static_cast<ActionId>(release.filter - 1)].name);
      }
      writeHearers(release.clocks);
    });
  }

  void writeSuspension(Row row) {
    if (!row.is(&Chunk::suspended)) return;
    static const Held kNothing;
    const auto found = store_.held().find(row.instance());
    const Held& held = found != store_.held().end() ? found->second : kNothing;
    out_.object([&] {
      instance("of", row.instance());
      out_.key("moves").objectsOf(held.moves, [&](const Move& move) { writeMove(move, row); });
      out_.key("completions").list(held.mail.messages.size(), [&] {
        forEachCompletion(program_, held.mail,
                          [&](const Event& event, const Slot* arguments) { writeCompletion(event, arguments); });
      });
    });
  }

  void writeMove(const Move& move, Row row) {
    const Machine& machine = *move.machine;
    const StateTree& tree = *machine.tree;
    out_.key("machine").text(machine.name);
    const StateId stays = tree.around(move.to != kNoState ? move.to : move.from, move.kept);
    for (const auto& [key, state] : {std::pair("from", move.from),
                                     {"to", move.to},
                                     {"stays", stays},
                                     {"previous", move.previous},
                                     {"next", move.next}}) {
      out_.key(key);
      kept_.state(machine, state);
    }
    out_.key("visits").list(0, [&] {
      for (StateId state = move.to; tree[state].depth > move.kept; state = tree[state].parent) {
        if (machine.tracksVisits() ? store_.read(machine.visit[tree[state].level].read(), row) == move.number
                                   : store_.isActive(machine, row, state))
          kept_.state(machine, state);
      }
    });
  }

  void writeCompletion(const Event& event, const Slot* arguments) {
    const WaitId wait = store_.tokens.find(fromSlot<Token>(arguments[event.width]));
    if (wait == 0) return;
    std::vector<Slot> outputs(arguments, arguments + event.width);
    out_.object([&] {
      out_.key("wait").count(waits_.placeOf(wait));
      out_.key("outputs");
      kept_.writeAll(keptOf(event), {outputs.data()}, 0);
    });
  }

  Store& store_;
  const Program& program_;
  Writer& out_;
  KeptWriter kept_;
  WaitWriter waits_;
};

}  // namespace

void capture(Store& store, Writer& out) {
  out.object([&] { WorldWriter(store, out).write(); });
}

}  // namespace etho
