#include "runtime/code/program.hpp"

#include "schema/reporter.hpp"

namespace etho {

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
