// Which nodes a file is loaded with: the standard ones, and those of a host's manifest.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "runtime/api/registry.hpp"
#include "schema/diagnostic.hpp"
#include "schema/result.hpp"
#include "tools/cli/file_watcher.hpp"

namespace etho::cli {

// Reads each manifest once.
class Manifests {
 public:
  using Nodes = Result<Registry, Diagnostics>;

  // `chosen` is what --manifest names.
  explicit Manifests(std::optional<std::string> chosen) : chosen_(std::move(chosen)) {}

  // With the chosen manifest, if there is one.
  const Nodes& nodes() { return read(chosen_); }

  // With the chosen manifest or else the nearest in the file's folder or above it, if there is one.
  const Nodes& nodesFor(const std::string& file);

  // The same as the files are now. The watcher gets the manifest, and each place where a nearer one could appear.
  Nodes readAnew(const std::string& file, const FileWatcher& watcher) const;

  const Nodes& read(const std::optional<std::string>& manifest);

 private:
  std::optional<std::string> chosen_;
  std::map<std::optional<std::string>, Nodes> read_;
};

}  // namespace etho::cli
