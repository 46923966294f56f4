// A file with all that it uses, read and checked as far as its errors allow.
#pragma once

#include <string>
#include <vector>

#include "runtime/compile/checked_project.hpp"
#include "tools/view/model.hpp"

namespace etho::tools {

class OpenedFile {
 public:
  // The registry must outlive it.
  OpenedFile(const std::string& path, const Resolver& resolver, const Registry& registry);
  OpenedFile(const OpenedFile&) = delete;
  OpenedFile& operator=(const OpenedFile&) = delete;
  ~OpenedFile() = default;

  const Registry& registry() const { return registry_; }
  const Project& project() const { return project_; }
  const Program& program() const { return checked_.program; }

  // Null unless the file is a JSON object.
  const Json* root() const;

  // Its errors or, if there is none, its warnings.
  const Diagnostics& problems() const { return problems_; }
  bool hasErrors() const { return !problems_.empty() && problems_[0].warning.empty(); }

  // Behaviors are known by their index in the project. These are written in the file, and in that order.
  std::vector<size_t> ownBehaviors() const;

  // The behavior, and then all that it uses at any remove.
  std::vector<size_t> inSightOf(size_t behavior) const;

  const Json& jsonOf(size_t behavior) const { return *objects_[behavior]; }
  const Source& sourceOf(size_t behavior) const { return project_.files[project_.behaviors[behavior].file].source(); }

  // Its own graph, and then its functions' as they are written. None if the load was cut short.
  const std::vector<const Graph*>& graphsOf(size_t behavior) const { return graphs_[behavior]; }

  // The node for a function or a struct that the behavior can name, or null.
  const NodeType* declaredNode(size_t behavior, std::string_view name);

 private:
  void findObjects();

  const Registry& registry_;
  Reporter reporter_;
  Project project_;
  CheckedProject checked_;
  Diagnostics problems_;
  std::vector<const Json*> objects_;
  std::vector<std::vector<const Graph*>> graphs_;
};

// "behavior", or "behavior.function".
std::string graphId(std::string_view behavior, std::string_view function);

}  // namespace etho::tools
