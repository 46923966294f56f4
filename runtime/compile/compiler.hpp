// From documents to a program: link, check, lower, lay out, optimise, emit.
#pragma once

#include <optional>

#include "runtime/api/registry.hpp"
#include "runtime/code/program.hpp"
#include "schema/project.hpp"

namespace etho {

struct CompileOptions {
  bool optimize = true;
  bool profile = false;
  Diagnostics* warnings = nullptr;
  std::shared_ptr<Probe> probe = {};
};

// Gives nothing if the reporter has any error, from before or from now.
std::optional<Program> compile(const Project& project, const Registry& registry, const CompileOptions& options,
                               Reporter& reporter);

}  // namespace etho
