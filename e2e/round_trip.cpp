// Takes a world through a save and a load.
#include "e2e/round_trip.hpp"

#include <algorithm>
#include <utility>

#include "e2e/comparison.hpp"

namespace etho {
namespace {

std::string describeDifference(std::string_view first, std::string_view second) {
  constexpr size_t kReach = 60;
  const size_t at = std::ranges::mismatch(first, second).in1 - first.begin();
  const auto around = [&](std::string_view save) { return shown(save.substr(at - std::min(at, kReach), 2 * kReach)); };
  return concat("a second save differs at byte ", at, ": `", around(first), "` became `", around(second), "`");
}

}  // namespace

std::string RoundTrip::make(World& world, bool replaces) {
  const SaveFormat format = made_++ % 2 == 0 ? SaveFormat::Json : SaveFormat::Cbor;
  const Result<std::string, Error> save = world.save(format);
  if (!save) return concat("the world cannot be saved: ", save.error().message);
  if (!library_) library_ = scenario_.compileAgain(reload_);
  if (!library_) return "the graphs do not compile a second time";

  World next(*library_, options_);
  const auto report = next.load(*save, [](const RestoreReport& /*report*/) { return true; });
  if (!report) return concat("the save does not load: ", report.error().message);
  if (!report->entries.empty())
    return concat("the load reports of ", quote(report->entries[0].subject), ": ", report->entries[0].message);
  const Result<std::string, Error> again = next.save(format);
  if (!again) return concat("the new world cannot be saved: ", again.error().message);
  if (*again != *save) return describeDifference(*save, *again);
  const Result<uint64_t, Error> hash = world.hash();
  const Result<uint64_t, Error> nextHash = next.hash();
  if (!hash || !nextHash || *hash != *nextHash) return "the new world has another hash";

  if (!replaces) return "";
  for (const Instance instance : world.instances()) next.attach(instance, world.object(instance));
  world = std::move(next);
  return "";
}

}  // namespace etho
