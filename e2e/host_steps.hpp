// Reads the parts of steps that name a host's node.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "e2e/step_names.hpp"
#include "runtime/api/registry.hpp"
#include "schema/fields.hpp"

namespace etho {

// Each reports what is wrong, and may then give nothing.
class HostSteps {
 public:
  HostSteps(const Registry& nodes, const StepNames& names, Reporter& reporter)
      : nodes_(nodes), names_(names), reporter_(reporter) {}

  std::optional<MockStep> mock(const Fields& fields, const Json& node) const;
  std::optional<FinishStep> finish(const Fields& fields, const Json& node) const;
  CallsCheck calls(const Json& list, bool cancelled) const;

  // All but its steps.
  std::optional<Answer> answer(const Fields& fields) const;

 private:
  const NodeType* find(const Json* name, std::initializer_list<std::string_view> kinds, std::string_view rule) const;
  std::optional<Instance> instance(const Json* name) const;
  CallPattern pattern(const NodeType& type, const Overload& overload, std::span<const Json> inputs) const;
  std::vector<Value> result(const NodeType& type, const Overload& overload, std::span<const Json> outputs) const;
  std::vector<std::optional<Value>> values(std::span<const Json> given, std::span<const Output> ports,
                                           const std::string& missing) const;

  const Registry& nodes_;
  const StepNames& names_;
  Reporter& reporter_;
};

}  // namespace etho
