// The part of a behavior's document that is about machines.
#pragma once

#include "schema/behavior_document.hpp"
#include "schema/fields.hpp"

namespace etho {

bool readIsGlobal(const Fields& fields, Reporter& reporter);
MachineDocument readMachine(const Json& json, Reporter& reporter);

// The behavior's own nodes must have been read.
void readTransitions(const Json& json, BehaviorDocument& behavior, Reporter& reporter);

}  // namespace etho
