// The C API's functions for saves, reloads, rollback and recording.
#include <utility>

#include "bindings/c/boundary.hpp"
#include "bindings/c/values.hpp"
#include "e2e/testing.hpp"

namespace etho::c {
namespace {

struct HeldSnapshot {
  static constexpr Kind kKind = Kind::Snapshot;

  Snapshot snapshot;
};

// An etho_report, and all that it points to.
class ReportView {
 public:
  explicit ReportView(const RestoreReport& report) : texts_(report.entries), text_(render(report)) {
    for (const auto& [isLoss, subject, message, count] : texts_)
      entries_.push_back({isLoss, subject.c_str(), message.c_str(), count});
    for (const auto& [before, after, object] : report.handovers)
      handovers_.push_back({toSlot(before), toSlot(after), object});
    view_ = {text_.c_str(), report.hasLosses(), entries_.data(), entries_.size(), handovers_.data(), handovers_.size()};
  }
  ReportView(const ReportView&) = delete;
  ReportView& operator=(const ReportView&) = delete;

  const etho_report* get() const { return &view_; }

 private:
  std::vector<RestoreReport::Entry> texts_;
  std::string text_;
  std::vector<etho_report_entry> entries_;
  std::vector<etho_handover> handovers_;
  etho_report view_{};
};

etho_status give(const Result<RestoreReport, Error>& outcome, const etho_report** given) {
  if (!outcome) return report(outcome.error());
  thread_local std::optional<ReportView> kept;
  if (given != nullptr) *given = kept.emplace(*outcome).get();
  return ETHO_OK;
}

etho_status reportAny(const std::optional<Error>& error) { return error ? report(*error) : ETHO_OK; }

SaveFormat formatOf(int format) {
  if (format != ETHO_JSON && format != ETHO_CBOR) reject(ETHO_REFUSED, "'format' is neither ETHO_JSON nor ETHO_CBOR");
  return format == ETHO_JSON ? SaveFormat::Json : SaveFormat::Cbor;
}

// While it lives, the world's handles are those of whichever library it runs. A reload that fails may still have
// changed that, and one that a callback tries meanwhile is refused.
class ChangeOfLibrary {
 public:
  ChangeOfLibrary(HostedWorld& hosted, std::shared_ptr<const LoadedLibrary> next)
      : hosted_(hosted), outer_(std::exchange(hosted.incoming, std::move(next))) {}
  ChangeOfLibrary(const ChangeOfLibrary&) = delete;
  ChangeOfLibrary& operator=(const ChangeOfLibrary&) = delete;
  ~ChangeOfLibrary() {
    hosted_.settled = hosted_.library();
    hosted_.incoming = std::move(outer_);
  }

 private:
  HostedWorld& hosted_;
  std::shared_ptr<const LoadedLibrary> outer_;
};

}  // namespace
}  // namespace etho::c

using namespace etho;     // NOLINT(google-build-using-namespace): the API's functions are global.
using namespace etho::c;  // NOLINT(google-build-using-namespace)

etho_status etho_save(etho_world world, etho_save_format format, etho_text* save) {
  return reading(world, [&](World& run, auto&) {
    need(save, "save");
    Result<std::string, Error> bytes = run.save(formatOf(format));
    if (!bytes) return report(bytes.error());
    save->size = bytes->size();
    save->data = keep(std::move(*bytes));
    return ETHO_OK;
  });
}

etho_status etho_load_save(etho_world world, etho_text save, etho_accept accept, void* user,
                           const etho_report** report) {
  return reading(world, [&](World& run, auto&) {
    const std::string bytes(fromC(save));  // They may be the text that was last kept, which a callback can replace.
    const auto ask = [&](const RestoreReport& losses) {
      return accept != nullptr && accept(user, ReportView(losses).get());
    };
    return give(run.load(bytes, ask), report);
  });
}

etho_status etho_reload(etho_world world, etho_library library, const etho_report** report) {
  return reading(world, [&](World& run, HostedWorld& hosted) {
    const auto next = find<LoadedLibrary>(library);
    const ChangeOfLibrary change(hosted, next);
    const Result<RestoreReport, Error> outcome = run.reload(next->library);

    // The recording begins anew here anyway, and this library may have other nodes. If that fails, the old one goes on.
    if (outcome && run.observer() != nullptr) startRecording(run, next->nodes->registry);
    return give(outcome, report);
  });
}

etho_status etho_on_restore(etho_world world, void (*callback)(void* context, const etho_report* report)) {
  return reading(world, [&](World& /*run*/, HostedWorld& hosted) {
    hosted.onRestore = [callback, context = hosted.context](const RestoreReport& restored) {
      if (callback != nullptr) callback(context, ReportView(restored).get());
    };
    return ETHO_OK;
  });
}

etho_status etho_create_snapshot(etho_snapshot* snapshot) {
  return guarded([&] {
    need(snapshot, "snapshot");
    *snapshot = addObject(Kind::Snapshot, std::make_shared<HeldSnapshot>());
  });
}

etho_status etho_destroy_snapshot(etho_snapshot snapshot) {
  return guarded([&] { removeObject(Kind::Snapshot, snapshot); });
}

etho_status etho_take_snapshot(etho_world world, etho_snapshot into) {
  return reading(world, [&](World& run, auto&) { return report(run.snapshot(find<HeldSnapshot>(into)->snapshot)); });
}

etho_status etho_snapshot_size(etho_snapshot snapshot, size_t* bytes) {
  return guarded([&] { *need(bytes, "bytes") = find<HeldSnapshot>(snapshot)->snapshot.bytes(); });
}

etho_status etho_roll_back(etho_world world, etho_snapshot to) {
  return reading(world, [&](World& run, auto&) { return report(run.rollBack(find<HeldSnapshot>(to)->snapshot)); });
}

etho_status etho_hash(etho_world world, uint64_t* hash) {
  return reading(world, [&](World& run, auto&) {
    need(hash, "hash");
    const Result<uint64_t, Error> made = run.hash();
    if (!made) return report(made.error());
    *hash = *made;
    return ETHO_OK;
  });
}

etho_status etho_is_resimulating(etho_world world, bool* resimulating) {
  return reading(world, [&](World& run, auto&) { *need(resimulating, "resimulating") = run.isResimulating(); });
}

etho_status etho_set_resimulating(etho_world world, bool resimulating) {
  return reading(world, [&](World& run, auto&) { run.setResimulating(resimulating); });
}

etho_status etho_start_recording(etho_world world) {
  return reading(world, [](World& run, const HostedWorld& hosted) {
    if (!hosted.owned) reject(ETHO_REFUSED, "a scenario's world cannot be recorded");
    return reportAny(startRecording(run, hosted.library()->nodes->registry));
  });
}

etho_status etho_stop_recording(etho_world world) {
  return reading(world, [](World& run, auto&) { return reportAny(stopRecording(run)); });
}

etho_status etho_recorded_scenario(etho_world world, const char* path, const char** json) {
  return reading(world, [&](World& run, auto&) {
    need(json, "json");
    Result<std::string, Error> text = recordedScenario(run, need(path, "path"));
    if (!text) return report(text.error());
    *json = keep(std::move(*text));
    return ETHO_OK;
  });
}
