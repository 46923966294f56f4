#include "runtime/code/program.hpp"

#include "schema/reporter.hpp"

namespace etho {

void Event::add(std::string parameter, Type type) {
  const auto place = std::partition_point(parameters.begin(), parameters.end(),
                                          [&](const Parameter& one) { return one.name < parameter; });
  parameters.insert(place, {std::move(parameter), type, static_cast<uint32_t>(signature.size()), width});
  signature.push_back(type);
  for (const uint16_t slot : type.references()) references.push_back(width + slot);
  width += type.width();
}

std::optional<size_t> Event::find(std::string_view parameter) const {
  const auto found = std::partition_point(parameters.begin(), parameters.end(),
                                          [parameter](const Parameter& one) { return one.name < parameter; });
  if (found == parameters.end() || found->name != parameter) return std::nullopt;
  return found - parameters.begin();
}

Diagnostic Program::describe(uint32_t site) const {
  const Site& where = sites[site];
  const Source& source = sources[where.source];
  Reporter reporter;
  reporter.addSource(source);
  const Reporter::Within within(reporter, behaviors[where.behavior].name, where.node);
  reporter.error({source.text.data() + where.offset}, {});
  return reporter.diagnostics().front();
}

}  // namespace etho
