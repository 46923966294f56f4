// The lives of instances, input, and the delivery of messages. The first half of a tick is in due_waits.cpp.
#include "runtime/world/phases.hpp"

#include <algorithm>

#include "runtime/store/store_copy.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

Instance ownerOf(const QueuedMove& queued) { return queued.row ? queued.row.instance() : Instance(); }

}  // namespace

Phases::Phases(const Executable& executable, const WorldOptions& options)
    : store_(executable.program, options.limits.value_or(executable.program.scene.limits),
             options.seed.value_or(executable.program.scene.seed)),
      journal_(store_, options),
      profiler_(executable.program.profiled ? std::optional(Profiler(executable.program.sites.size())) : std::nullopt),
      hearing_(executable.scalar, store_, journal_, options, profiler_ ? &*profiler_ : nullptr),
      controls_(store_, hearing_),
      onStart_(options.onStart),
      onEnd_(options.onEnd),
      rounds_(store_.limits.rounds, "messages") {
  logTo(options.onLog);
  store_.intercept = options.intercept;
  store_.interceptCancel = options.interceptCancel;
  store_.host.context = options.context;
  if (options.onMove) {
    store_.watch = [onMove = options.onMove](const QueuedMove& queued) {
      onMove({ownerOf(queued), queued.move.machine->id, queued.move.from, queued.move.to});
    };
  }
  if (!store_.program.probe) return;
  store_.watch = [this, next = std::move(store_.watch)](const QueuedMove& queued) {
    if (next) next(queued);
    store_.program.probe->move(*store_.host.world, ownerOf(queued), queued.move);
  };
}

void Phases::logTo(std::function<void(std::string_view)> log) {
  store_.log = std::move(log);
  if (!store_.program.probe) return;
  store_.log = [this, next = std::move(store_.log)](std::string_view line) {
    store_.program.probe->log(*store_.host.world, line);
    if (next) next(line);
  };
}

// For a start and an end, which an instance hears whether it listens or not.
void Phases::runAll(Trigger trigger, Row row, bool deliversMoves) {
  const Audience* audience = audienceOf(store_.program.audiencesOf(trigger), row.instance().behavior());
  if (audience == nullptr) return;
  for (const Listener& listener : audience->unfiltered) {
    if (row.is(&Chunk::suspended)) return;
    hearing_.runFlow(listener.entry, row);
    if (deliversMoves) hearing_.deliverMoves();
  }
}

// Rule 4.5, up to the delivery of its moves.
void Phases::start(Row row, bool isSpawned) {
  const Program& program = store_.program;
  if (onStart_) onStart_(row.instance());
  row.chunk->started |= laneBit(row.lane);
  if (row.is(&Chunk::existing)) {
    row.chunk->listening |= laneBit(row.lane);
    store_.beginTimers(row);
  }
  for (const auto& [name, id] : program.behaviors[row.instance().behavior()].machines) {
    store_.setState(program.machines[id], row, program.machines[id].tree->start(), MoveMode::Start);
  }
  if (isSpawned) hearing_.queueMissedEntries(row);
  runAll(Trigger::Start, row, false);
}

// Rule 4.7.
void Phases::end(Row row) {
  const Program& program = store_.program;
  if (row.is(&Chunk::suspended)) {  // It failed after it was destroyed, and still has its end.
    store_.resume(row);
    hearing_.deliverMoves();
  }
  runAll(Trigger::Destroy, row, true);
  for (const auto& [name, id] : program.behaviors[row.instance().behavior()].machines) {
    store_.setState(program.machines[id], row, kNoState, MoveMode::Plain);
  }
  row.chunk->sealed |= laneBit(row.lane);
  hearing_.deliverMoves();
  store_.remove(row);
  if (onEnd_) onEnd_(row.instance(), Self(row.slots(), store_.host).object());
}

void Phases::startScene() {
  const Program& program = store_.program;
  store_.initialize();
  store_.holdsGlobalMoves = true;
  for (const auto& [name, id] : program.globalMachines) {
    store_.setState(program.machines[id], {}, program.machines[id].tree->start(), MoveMode::Start);
  }
  for (const Scene::Group& group : program.scene.groups) {
    if (group.count > store_.budget.room() / store_.crowds[group.behavior].bytesPerInstance()) store_.budget.runOut();
    for (uint64_t made = 0; made < group.count; ++made) {
      const Row row = store_.create(group.behavior);
      for (const Assignment& assignment : group.with)
        store_.assign(program.variables[assignment.variable], row, assignment.value);
    }
  }
  std::vector<uint32_t> listed;
  for (const Crowd& crowd : store_.crowds) listed.push_back(crowd.size());
  for (size_t behavior = 0; behavior < listed.size(); ++behavior) {
    for (uint32_t position = 0; position < listed[behavior]; ++position) {
      start(store_.crowds[static_cast<BehaviorId>(behavior)].rowAt(position), false);
      hearing_.deliverMoves();
    }
  }
  store_.holdsGlobalMoves = false;
  store_.moves.swap(store_.heldMoves);
}

void Phases::settle() {
  store_.settle();
  turns_.clear();
  for (const Audience& audience : store_.program.audiencesOf(Trigger::Turn)) {
    const Crowd& crowd = store_.crowds[audience.behavior];
    if (crowd.size() >= Hearing::kFewestWide || profiler_) {
      turns_.push_back({&audience, crowd.size(), 0, {}});
      continue;
    }
    for (uint32_t position = 0; position < crowd.size(); ++position) {
      for (const Listener& listener : audience.unfiltered)
        turns_.push_back({nullptr, 0, listener.entry, crowd.rowAt(position)});
    }
  }
}

void Phases::replan() {
  dropMail(store_, round_);
  ticking_.clear();
  hearing_.forgetRound();
  settle();
}

void Phases::tickEachClock(Time dt) {
  deliverMissedReleases();
  store_.clocks.advance(dt);
  takeTick([this](Row row) { return store_.clocks.runs(row); });
}

void Phases::fixedTick(Time dt) {
  deliverMissedReleases();
  if (store_.clocks.differ()) store_.clocks.beginFixedTick(dt);
  hearing_.hearAll(store_.program.audiencesOf(Trigger::FixedUpdate));
}

void Phases::collision(Trigger trigger, Instance a, Instance b) {
  if (!store_.exists(a) || !store_.exists(b)) return;
  const auto hear = [&](Instance self, Instance other) {
    store_.fixed(kOther) = toSlot(other);
    const Audience* audience = audienceOf(store_.program.audiencesOf(trigger), self.behavior());
    if (audience != nullptr) hearing_.hearOne(audience->unfiltered, store_.find(self));
  };
  hear(std::min(a, b), std::max(a, b));
  if (a != b) hear(std::max(a, b), std::min(a, b));
}

// For a wait that something other than time ends.
void Phases::goOn(WaitId id, Row row) {
  const uint32_t resume = store_.schedule[id].resume;
  store_.flow.begin(store_.schedule[id].visit);
  store_.endWait(id, row);
  hearing_.runFlow(resume, row);
  store_.flow.end();
  hearing_.deliverMoves();
}

void Phases::wakeAwaiting(EventId event, Row row) {
  store_.findAwaiting(event, row, woken_);
  store_.fixed(kHeardInTime) = 1;
  for (const Schedule::Due& wait : woken_) {
    const Row owner = store_.schedule.lasts(wait) ? store_.find(store_.schedule[wait.wait].owner) : Row();
    if (owner && owner.is(&Chunk::listening)) goOn(wait.wait, owner);
  }
}

void Phases::deliverEvent(const Message& message, const Slot* arguments) {
  const Event& event = store_.program.events[message.event];
  Slot* parameters = store_.slots() + kFirstParameter;
  for (uint32_t i = 0; i < event.width; ++i) parameters[i] = arguments[i];
  ++store_.fixed(kOccasion);
  store_.fixed(kSender) = toSlot(message.sender);

  if (message.kind == Message::Kind::Broadcast) {
    if (store_.isAwaited(message.event)) wakeAwaiting(message.event, {});
    hearing_.hearAll(event.audiences);
  } else if (const Row row = store_.find(message.to); row && message.kind == Message::Kind::Complete) {
    if (row.is(&Chunk::existing) && row.is(&Chunk::suspended)) return store_.hold(message, arguments);
    if (const WaitId id = store_.tokens.find(fromSlot<Token>(arguments[event.width]))) goOn(id, row);
  } else if (row) {
    if (store_.isAwaited(message.event)) wakeAwaiting(message.event, row);
    if (const Audience* audience = audienceOf(event.audiences, message.to.behavior()))
      hearing_.hearOne(audience->unfiltered, row);
  }
  for (const uint32_t slot : event.references) store_.heap.release(arguments[slot]);
}

void Phases::beginRound() {
  store_.checkInterrupt();
  try {
    rounds_.beginRound([&] { return describe(store_, store_.mail.messages.front()); });
  } catch (Fault& fault) {
    if (rounds_.round() > 1) fault.locate(store_.lastSender.site, store_.lastSender.instance);
    throw;
  }
}

void Phases::deliverMessages() {
  Mail& mail = store_.mail;
  for (rounds_.restart(); !mail.messages.empty();) {
    beginRound();
    std::swap(round_, mail);
    Slot* arguments = round_.arguments.data();
    for (const Message& message : round_.messages) {
      if (message.kind == Message::Kind::Start) {
        for (uint64_t later = 0; later <= message.more; ++later) {
          start(store_.find({message.to.behavior(), message.to.serial() + later}), true);
          hearing_.deliverMoves();
        }
      } else if (message.kind == Message::Kind::End) {
        end(store_.find(message.to));
      } else {
        deliverEvent(message, arguments);
        const Event& event = store_.program.events[message.event];
        for (const uint32_t slot : event.references) arguments[slot] = 0;  // If an error follows, the rest are dropped.
        arguments += event.width + (message.kind == Message::Kind::Complete ? 1 : 0);
      }
    }
    store_.budget.refund(Store::bytesOf(round_));
    round_.messages.clear();
    round_.arguments.clear();
  }
}

}  // namespace etho
