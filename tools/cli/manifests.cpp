// Finds and reads manifests.
#include "tools/cli/manifests.hpp"

#include <filesystem>
#include <system_error>

#include "e2e/manifest.hpp"
#include "nodes/standard.hpp"

namespace etho::cli {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> nearestManifest(const fs::path& file, const FileWatcher* watcher = nullptr) {
  std::error_code error;
  for (fs::path folder = fs::absolute(file, error).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    const fs::path manifest = folder / kManifestName;
    std::string path =
        (file.is_absolute() ? manifest : manifest.lexically_proximate(fs::current_path(error))).generic_string();
    if (watcher != nullptr) watcher->watch(path);
    if (fs::exists(manifest, error)) return path;
  }
  return std::nullopt;
}

Manifests::Nodes nodesOf(const std::optional<std::string>& manifest, const Resolver& resolver) {
  return manifest ? readManifest(*manifest, resolver) : Manifests::Nodes(standardNodes());
}

}  // namespace

const Manifests::Nodes& Manifests::nodesFor(const std::string& file) {
  return read(chosen_ ? chosen_ : nearestManifest(file));
}

Manifests::Nodes Manifests::readAnew(const std::string& file, const FileWatcher& watcher) const {
  return nodesOf(chosen_ ? chosen_ : nearestManifest(file, &watcher), watcher);
}

const Manifests::Nodes& Manifests::read(const std::optional<std::string>& manifest) {
  if (const auto found = read_.find(manifest); found != read_.end()) return found->second;
  return read_.emplace(manifest, nodesOf(manifest, fileSystem())).first->second;
}

}  // namespace etho::cli
