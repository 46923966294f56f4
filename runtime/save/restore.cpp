#include "runtime/save/restore.hpp"
#include "runtime/save/held_reader.hpp"
#include "runtime/save/input_reader.hpp"
#include "schema/names.hpp"

namespace etho {
namespace {

constexpr int64_t kLastSerial = (int64_t{1} << Instance::kSerialBits) - 1;

// So that a counter cannot be made to wrap.
constexpr int64_t kHighestCount = int64_t{1} << 62U;

double scaleOf(Part scale) {
  if (!isTimeScale(scale.real())) scale.fail(std::string(kTimeScaleRule));
  return scale.real();
}

class WorldReader {
 public:
  WorldReader(const Document& document, Store& store)
      : restoring_(store, document),
        store_(store),
        program_(store.program),
        root_(document.root()),
        values_(restoring_),
        waits_(restoring_, values_) {}

  Restored read() {
    store_.seed = root_["seed"].integer();
    store_.serial = root_["serial"].integer(0, kLastSerial - (kLastSerial >> 4U));
    store_.fixed(kOccasion) = toSlot(root_["occasion"].integer());
    store_.tokens.setIssued(root_["tokens"].integer(0, kHighestCount));
    store_.initialize();
    readClocks();
    Binding(restoring_, values_, std::nullopt, root_["globals"], pointersTo(program_.saveMap.globals))
        .readAll(Cells::ofGlobals(store_));
    putBackInstances();
    for (const Part crowd : root_["behaviors"].items()) readCrowd(crowd);
    store_.settle();
    store_.beginCall();
    readNames();
    readInput(restoring_, root_["input"]);
    for (const Part saved : root_["time_scales"].items()) {
      const Row row = restoring_.row(saved["of"]);
      if (row)
        store_.clocks.setTimeScale(row.instance(), scaleOf(saved["scale"]),
                                   saved.find("for") ? saved["for"].integer(0) : kNever);
    }
    for (const Part saved : root_["suspended"].items()) {
      if (const Row row = restoring_.row(saved["of"])) Store::suspend(row);
    }
    waits_.read();
    readHeld(restoring_, values_, waits_);
    values_.finish();
    return {restoring_.findings.entries(), std::move(restoring_.reentries)};
  }

 private:
  void readClocks() {
    Table<ClockId, std::optional<Part>> saved;
    saved.resize(program_.clocks.size());
    for (const Part clock : root_["clocks"].items()) {
      if (const std::optional<ClockId> id = lookUp(program_.clocksByName, clock["name"].text())) {
        saved[*id] = clock;
      } else {
        ++restoring_.findings.loss(clock["name"].text(), "the clock is gone");
      }
    }
    if (!saved[ClockId::Game]) root_["clocks"].fail("the clock 'game' is missing");
    Table<ClockId, Time> times;
    for (const std::optional<Part>& clock : saved)
      times.push_back(clock.value_or(*saved[ClockId::Game])["time"].integer(0, kNever - 1));
    store_.clocks.setTimes(times);
    for (const auto& [name, id] : program_.clocksByName) {
      if (!saved[id] || id == ClockId::Real) continue;
      if (const double scale = scaleOf((*saved[id])["scale"]); scale != 1) store_.clocks.setScale(id, scale);
      if (saved[id]->flag("paused")) store_.clocks.setPaused(id, true);
    }
  }

  // Several of the save's behaviors may have become one.
  void putBackInstances() {
    std::vector<Instance> all;
    for (const Part crowd : root_["behaviors"].items()) {
      const std::optional<BehaviorId> id = behaviorCalled(program_, crowd["name"].text());
      const Part serials = crowd["serials"];
      for (size_t position = 0; id && position < serials.size(); ++position)
        all.emplace_back(*id, serials.item(position).integer(1, static_cast<int64_t>(store_.serial)));
    }
    if (!std::is_sorted(all.begin(), all.end())) std::sort(all.begin(), all.end());
    if (std::adjacent_find(all.begin(), all.end()) != all.end()) root_["behaviors"].fail("an instance is there twice");
    for (const Instance instance : all) store_.putBack(instance);
  }

  void readCrowd(Part saved) {
    const Part serials = saved["serials"];
    const std::optional<BehaviorId> id = behaviorCalled(program_, saved["name"].text());
    if (!id) {
      restoring_.findings.loss(saved["name"].text(), "the behavior is gone, and so is its instance") += serials.size();
      return;
    }
    Binding binding(restoring_, values_, id, saved["keeps"],
                    pointersTo(program_.saveMap.behaviors[static_cast<size_t>(*id)].kept));
    std::vector<Part> columns;
    for (const Part kept : saved["keeps"].items()) columns.emplace_back(kept["values"]).expectSize(serials.size());
    const Part random = saved["random"];
    const Time now = store_.now(program_.behaviors[*id].clock);
    for (size_t position = 0; position < serials.size(); ++position) {
      const Row row = store_.find({*id, static_cast<uint64_t>(serials.item(position).integer())});
      row[program_.randomState] = toSlot(random.item(position).integer());
      binding.read([&](size_t column) { return columns[column].item(position); }, Cells::of(row), row, now);
    }
    waits_.addTimers(*id, saved["timers"]);
  }

  void readNames() {
    store_.names.clear();
    uint64_t serial = 0;
    for (const Part group : root_["names"].items()) {
      const Instance first = restoring_.instance(group["first"]);
      if (!first) continue;
      if (first.serial() <= std::exchange(serial, first.serial())) group["first"].fail("the names are out of order");
      const std::string name = group["name"].bytes();
      if (!isName(name)) group["name"].fail("this cannot be the name of an instance");
      store_.names.add(name, first,
                       group.find("count") ? std::optional(group["count"].integer(1, kLastSerial)) : std::nullopt);
    }
    for (const InstanceNames::Group& listed : program_.scene.names.groups()) {
      const std::string last = listed.count ? concat(listed.name, " ", *listed.count) : listed.name;
      if (!store_.names.find(last))
        ++restoring_.findings.note(last, "the scene lists this instance, but only a new start makes it");
    }
  }

  Restoring restoring_;
  Store& store_;
  const Program& program_;
  Part root_;
  ValueReader values_;
  WaitReader waits_;
};

}  // namespace

Restored restore(const Document& document, Store& store) {
  try {
    return WorldReader(document, store).read();
  } catch (const BadPart& bad) {
    throw document.faultOf(bad);
  }
}

std::vector<RestoreReport::Handover> handOver(const Store& from, Store& to) {
  std::vector<RestoreReport::Handover> handovers;
  std::multimap<BehaviorId, BehaviorId> wasCalled;
  for (size_t index = 0; index < from.crowds.size(); ++index) {
    const auto old = static_cast<BehaviorId>(index);
    const std::optional<BehaviorId> behavior = behaviorCalled(to.program, from.program.behaviors[old].name);
    if (behavior && from.crowds[old].size() > 0) wasCalled.emplace(*behavior, old);
    from.crowds[old].forEachRow([&](Row row) {
      const Row kept = behavior ? to.find({*behavior, row.instance().serial()}) : Row();
      if (kept) kept.hostObject() = row.hostObject();
      if (!kept || behavior != old)
        handovers.push_back(
            {row.instance(), kept ? kept.instance() : Instance(), Self(row.slots(), from.host).object()});
    });
  }
  for (const Crowd& crowd : to.crowds) {
    const auto olds = wasCalled.equal_range(static_cast<BehaviorId>(&crowd - to.crowds.data()));
    crowd.forEachRow([&](Row row) {
      const auto hadIt = [&](const auto& old) {
        return static_cast<bool>(from.find({old.second, row.instance().serial()}));
      };
      if (std::none_of(olds.first, olds.second, hadIt)) handovers.push_back({{}, row.instance()});
    });
  }
  return handovers;
}

}  // namespace etho
