// Writes all that a store holds between two calls from the host, by the names that its graphs use.
#pragma once

#include "runtime/save/writer.hpp"
#include "runtime/store/store.hpp"

namespace etho {

void capture(Store& store, Writer& out);

}  // namespace etho
