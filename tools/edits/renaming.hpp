// Renames a variable, an event, a machine, a state or a node, with each use of it in any file.
#pragma once

#include <set>
#include <string>

#include "tools/edits/file_set.hpp"
#include "tools/edits/uses.hpp"

namespace etho::tools {

// Each takes its Edit, which is to the set's first file.
void renameDeclared(FileSet& set, const SourceValue& edit, const Resolver& resolver, const Registry& registry);
void renameNode(FileSet& set, const SourceValue& edit, const Registry& registry);

struct Renaming {
  bool isOwner(const FileSet::Behavior* behavior) const { return owners.contains(behavior); }

  // The variable, event or machine whose declarations are meant.
  const std::string& declared() const { return kind == NameUse::Kind::State ? machine : from; }

  NameUse::Kind kind = NameUse::Kind::Variable;
  std::string from;  // A function's node is "function.id".
  std::string to;
  std::string machine = {};  // Of a state.
  bool isShared = false;     // A global or an event.
  std::set<const FileSet::Behavior*> owners = {};
};

// In a scene's instances and a scenario's steps.
void renameInScene(const FileSet& set, FileSet::File& file, const Renaming& renaming, Splices& splices);

}  // namespace etho::tools
