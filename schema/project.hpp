// A file and everything that it uses, read into documents.
#pragma once

#include <deque>
#include <string>
#include <vector>

#include "schema/behavior_document.hpp"
#include "schema/resolver.hpp"
#include "schema/scene_document.hpp"

namespace etho {

struct Project {
  std::deque<JsonFile> files;               // The first is the one that was asked for. The documents point into them.
  std::vector<BehaviorDocument> behaviors;  // In world order (rule 4.2).
  SceneDocument scene;                      // For a behavior file, one instance of it.
  bool isScene = false;
  bool complete = true;  // False if a behavior could not be read.
};

// Reads as much as it can. The project must outlive the reporter's last call of diagnostics().
Project readProject(const std::string& path, const Resolver& resolver, Reporter& reporter);

}  // namespace etho
