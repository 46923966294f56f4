// The folder that the editor is opened on. Nothing but the graph files below it is read or written.
#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "schema/resolver.hpp"

namespace etho::tools {

struct Stored {
  std::string text;
  std::optional<std::string> version;  // None for a file that is not there.
};

// Paths are relative to the folder. Any thread may call it. All but the Resolver's functions refuse with a Refusal.
class Workspace final : public Resolver {
 public:
  // A folder, or a file in one. The file need not be there.
  explicit Workspace(const std::string& path);

  const std::filesystem::path& folder() const { return folder_; }

  // The file that it was opened on, or else its first behavior, or else its first scene.
  std::optional<std::string> first() const;

  // Its behaviors, scenes and scenarios, sorted. Leaves out hidden folders and node_modules.
  std::vector<std::string> files() const;

  // The real file, which need not be there.
  std::filesystem::path requireEditable(const std::string& path) const;

  Stored open(const std::string& path) const;

  // Writes the text, formatted if it is JSON. Gives nothing, and writes nothing, if the file has another version now.
  std::optional<Stored> save(const std::string& path, const std::string& text,
                             const std::optional<std::string>& version);

  // The nearest in the file's folder or above it, up to the workspace's.
  std::optional<std::string> manifestFor(const std::string& path) const;

  Result<std::string, std::string> read(const std::string& path) const override;
  std::string identify(const std::string& path) const override;

 private:
  Result<std::filesystem::path, std::string> locate(const std::string& path) const;
  bool isGraphFile(const std::filesystem::path& file) const;

  std::filesystem::path folder_;
  std::optional<std::string> first_;
  std::mutex saving_;
  mutable std::mutex knowing_;
  mutable std::set<std::filesystem::path> known_;  // Graph files with other names. They stay so, whatever is saved.
};

// Whether a file's name is that of a scene or a scenario.
bool isSceneName(std::string_view path);

}  // namespace etho::tools
