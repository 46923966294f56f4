// Values recurse as deep as their types are nested, which is bounded.
#include "runtime/save/kept_writer.hpp"
#include "runtime/value/map.hpp"

namespace etho {
namespace {

// A value with more slots than this, at any depth, is shared.
constexpr int64_t kMostInPlace = 16;

// Counts no further than it must.
int64_t roomLeft(Slot reference, int64_t room) {
  if (reference == 0 || room < 0) return room;
  Object& object = *objectAt(reference);
  room -= static_cast<int64_t>(object.size * object.itemBytes / sizeof(Slot));
  if (room >= 0)
    object.forEachOwned(0, object.size + object.removed, [&](Slot owned) { room = roomLeft(owned, room); });
  return room;
}

}  // namespace

void KeptWriter::declare(const Kept& kept) {
  out_.key("kind").text(kKeptKinds[static_cast<size_t>(kept.kind)]);
  out_.key("name").text(kept.name);
  if (!kept.node.empty()) {
    out_.key("node").text(kept.node);
    out_.key("node_type").text(kept.nodeType);
  }
  if (kept.kind != Kept::Kind::Machine) {
    noteStructs(kept.type);
    return out_.key("type").text(kept.type.name());
  }
  const Machine& declared = store_.program.machines[kept.machine];
  out_.key("states").list(declared.tree->size(), [&] {
    for (StateId id = 1; id < declared.tree->size(); ++id) {
      out_.list(2, [&] {
        state(declared, id);
        state(declared, (*declared.tree)[id].parent);
      });
    }
  });
}

void KeptWriter::write(const Kept& kept, Cells cells, Time now) {
  if (kept.kind == Kept::Kind::Machine) return machine(store_.program.machines[kept.machine], cells, now);
  ValueSlots slots;
  for (size_t i = 0; i < kept.slots.size(); ++i) {
    const Operand operand = kept.slots[i];
    slots[i] = (operand.in(Space::Constant) ? store_.read(operand) : cells[operand]) ^ kept.mask;
  }
  switch (kept.form) {
    case Kept::Form::Value: return value(kept.type, slots.data());
    case Kept::Form::Time: return out_.integer(minus(fromSlot<Time>(slots[0]), now));
    case Kept::Form::State:
      return out_.text((*store_.program.machines[kept.machine].tree)[static_cast<StateId>(slots[0])].name);
  }
}

void KeptWriter::writeColumn(const Kept& kept, const Crowd& crowd, Time now) {
  const bool isFloats = kept.type == kFloat || (kept.type.isVector() && kept.type != kQuat);
  if (!out_.onlyHashes() || kept.form != Kept::Form::Value || !(isFloats || kept.type == kInt || kept.type == kBool))
    return out_.list(crowd.size(), [&] { crowd.forEachRow([&](Row row) { write(kept, Cells::of(row), now); }); });

  // A game may want the hash in each frame, and most of a crowd is plain numbers.
  for (const Operand column : kept.slots)
    out_.hashApart([&](Digest& digest) {
      crowd.forEachRow([&](Row row) {
        isFloats ? digest.addFloat(fromSlot<double>(row.read(column))) : digest.add(row.read(column));
      });
    });
}

void KeptWriter::writeAll(const std::vector<Kept>& all, Cells cells, Time now) {
  out_.objectsOf(all, [&](const Kept& kept) {
    declare(kept);
    out_.key("value");
    write(kept, cells, now);
  });
}

void KeptWriter::instance(Instance instance) {
  const Program& program = store_.program;
  if (!instance || !program.behaviors.has(instance.behavior())) return out_.null();
  out_.symbol(toSlot(instance),
              [&] { return concat(program.behaviors[instance.behavior()].name, "#", instance.serial()); });
}

void KeptWriter::state(const Machine& machine, StateId state) {
  if (state == kNoState) return out_.null();
  out_.symbol(state, [&]() -> std::string_view { return (*machine.tree)[state].name; });
}

// Each active state with its age, the innermost first, and then with null each that history remembers.
void KeptWriter::machine(const Machine& machine, Cells cells, Time now) {
  const StateTree& tree = *machine.tree;
  if (machine.scope == Machine::Scope::Global) now = store_.now(machine.clock);
  const auto writeActive = [&](StateId active) {
    state(machine, active);
    out_.integer(minus(now, fromSlot<Time>(cells[machine.since[tree.clockOf(active)].read()])));
  };
  out_.list(2, [&] {
    for (uint32_t region = machine.leaves.size(); region-- > 0;) {
      auto active = static_cast<StateId>(cells[machine.leaves[region].read()]);
      if (active == kNoState && region == 0) writeActive(kNoState);
      for (; active != kNoState && tree[active].region == region; active = tree[active].parent) writeActive(active);
    }
    for (uint32_t cell = 0; cell < machine.history.size(); ++cell) {
      const auto last = static_cast<StateId>(cells[machine.history[cell].read()]);
      if (last == kNoState || tree.contains(last, static_cast<StateId>(cells[machine.leafOf(last).read()]))) continue;
      state(machine, last);
      out_.null();
    }
  });
}

void KeptWriter::value(Type type, const Slot* slots) {
  if (type == kFloat) return out_.real(fromSlot<double>(*slots));
  if (type == kBool) return out_.boolean(*slots != 0);
  if (type.isInstance()) return instance(fromSlot<Instance>(*slots));
  if (type.isStruct()) return fields(type, slots);
  if (type.isVector()) {
    return out_.list(type.width(), [&] {
      for (int i = 0; i < type.width(); ++i) out_.real(componentAt(type, slots, i));
    });
  }
  if (!type.isReference()) return out_.integer(fromSlot<int64_t>(*slots));
  if (roomLeft(*slots, kMostInPlace) >= 0) return contents(type, *slots);
  out_.shared(*slots, [&] { contents(type, *slots); });
}

void KeptWriter::fields(Type type, const Slot* slots) {
  out_.listOf(type.fields(), [&](const Field& field) { value(field.type, slots + field.offset); });
}

void KeptWriter::contents(Type type, Slot reference) {
  if (type == kText) return out_.text(textOf(reference));
  out_.list(sizeOf(reference), [&] {
    if (type.isMap()) return map::forEachEntry(reference, [&](const Slot* entry) { fields(type, entry); });
    const std::span<const Slot> items = itemSlots(reference, type.item());
    for (size_t at = 0; at < items.size(); at += type.item().width()) value(type.item(), &items[at]);
  });
}

void KeptWriter::noteStructs(Type type) {
  type = type.innermost();
  if (type.isStruct() && !structs_.try_emplace(type.name(), type).second) return;
  for (const Field& field : type.fields()) noteStructs(field.type);
}

void KeptWriter::writeStructs() {
  out_.objectsOf(structs_, [&](const auto& entry) {
    out_.key("name").text(entry.first);
    out_.key("fields").objectsOf(entry.second.fields(), [&](const Field& field) {
      out_.key("name").text(field.name);
      out_.key("type").text(field.type.name());
    });
  });
}

}  // namespace etho
