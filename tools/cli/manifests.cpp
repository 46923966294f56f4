// Finds and reads manifests.
#include "tools/cli/manifests.hpp"

#include <filesystem>
#include <system_error>

#include "e2e/manifest.hpp"
#include "nodes/standard.hpp"

namespace etho::cli {
namespace {

namespace fs = std::filesystem;

std::optional<std::string> nearestManifest(const fs::path& file) {
  std::error_code error;
  for (fs::path folder = fs::absolute(file, error).lexically_normal(); folder.has_relative_path();) {
    folder = folder.parent_path();
    const fs::path manifest = folder / kManifestName;
    if (!fs::exists(manifest, error)) continue;
    return (file.is_absolute() ? manifest : manifest.lexically_proximate(fs::current_path(error))).generic_string();
  }
  return std::nullopt;
}

}  // namespace

const Manifests::Nodes& Manifests::nodesFor(const std::string& file) {
  return read(chosen_ ? chosen_ : nearestManifest(file));
}

const Manifests::Nodes& Manifests::read(const std::optional<std::string>& manifest) {
  if (const auto found = read_.find(manifest); found != read_.end()) return found->second;
  return read_.emplace(manifest, manifest ? readManifest(*manifest) : Nodes(standardNodes())).first->second;
}

}  // namespace etho::cli
