#include "runtime/save/snapshot.hpp"
#include "runtime/store/store_copy.hpp"

namespace etho {

Snapshot::Snapshot() = default;
Snapshot::Snapshot(Snapshot&& other) noexcept = default;
Snapshot& Snapshot::operator=(Snapshot&& other) noexcept = default;
Snapshot::~Snapshot() = default;

size_t Snapshot::bytes() const { return copy_ != nullptr ? copy_->bytes() : 0; }

}  // namespace etho
