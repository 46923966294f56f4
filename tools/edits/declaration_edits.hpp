// The edits to what a behavior declares, and to its rules. Each takes its Edit, read into a tree as a file is.
#pragma once

#include <string>

#include "runtime/api/registry.hpp"
#include "tools/edits/parts.hpp"

namespace etho::tools {

void setUses(SourceValue& file, const SourceValue& edit);
void setVariable(SourceValue& file, const SourceValue& edit);
void setEvent(SourceValue& file, const SourceValue& edit);
void setMachine(SourceValue& file, const SourceValue& edit);
void setState(SourceValue& file, const SourceValue& edit);
void setRule(SourceValue& file, const SourceValue& edit);
void moveRule(SourceValue& file, const SourceValue& edit);
void removeRule(SourceValue& file, const SourceValue& edit);

// A machine takes its rules with it, and a state its rules and wires. Other uses stay, and show as errors.
void removeDeclared(SourceValue& file, const SourceValue& edit, const Registry& registry);

// Takes out the rules that have been dropped. The positions of the others follow them.
void sweepRules(SourceValue& file, const std::string& behavior, const std::string& machine);

// "variables", "events" or "machines", for an edit's `what`. A state is among the machines.
std::string groupOf(const std::string& what);

}  // namespace etho::tools
