// The files of a run, and what an edit changes in them.
#pragma once

#include <optional>
#include <string>

#include "runtime/code/program.hpp"
#include "schema/resolver.hpp"
#include "tools/debug/command.hpp"

namespace etho::tools {

// Other files, with these texts in place of some.
class LaidOver final : public Resolver {
 public:
  LaidOver(const Resolver& below, const Texts& texts);

  Result<std::string, std::string> read(const std::string& path) const override;
  std::string identify(const std::string& path) const override { return below_.identify(path); }

 private:
  const Resolver& below_;
  Texts texts_;  // By identity.
};

Texts textsOf(const Program& program);

// The first of the program's files that now says something else. Layout and the positions of nodes do not count.
std::optional<std::string> firstEdited(const Program& program, const Resolver& files);

// The first thing whose handle from `before` would mean something else in `after`, in words.
std::optional<std::string> firstChangedHandle(const Program& before, const Program& after);

}  // namespace etho::tools
