// A file and everything that it uses, read into documents.
#pragma once

#include <deque>
#include <functional>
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
// `amend` may change a scene before its `uses` are followed.
Project readProject(const std::string& path, const Resolver& resolver, Reporter& reporter,
                    const std::function<void(SceneDocument&)>& amend = {});

// The bytes of a file that is within the limit, or why they cannot be had.
Result<std::string, std::string> readWithinLimit(const std::string& path, const Resolver& resolver);

// Where a path that is written in `file` leads.
std::string relativeTo(const std::string& file, std::string_view path);

}  // namespace etho
