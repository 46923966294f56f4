// Resolves each path to the real file, and judges that.
#include "tools/server/workspace.hpp"

#include <algorithm>
#include <system_error>

#include "e2e/manifest.hpp"
#include "schema/project.hpp"
#include "schema/text.hpp"
#include "tools/text/atomic_file.hpp"
#include "tools/text/format.hpp"
#include "tools/text/refusal.hpp"

namespace etho::tools {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMostEntries = 200'000;  // That are looked at for the list of files; a home folder has millions.

bool hasGraphName(std::string_view path) { return path.ends_with(".etho.json") || isSceneName(path); }

// Whether it has `"etho": 1` or the like. It need not be JSON, so that a broken file can be mended.
bool namesItsFormat(std::string_view text) {
  constexpr std::string_view kKey = "\"etho\"";
  for (size_t at = text.find(kKey); at != std::string_view::npos; at = text.find(kKey, at + 1)) {
    const size_t value = text.find_first_not_of(" \t\r\n:", at + kKey.size());
    if (value != std::string_view::npos && isDigit(text[value])) return true;
  }
  return false;
}

// A world's save, as JSON or CBOR, which a scenario may load.
bool isSave(std::string_view bytes) { return bytes.find("etho_save") != std::string_view::npos; }

std::string versionOf(const std::string& text) { return concat(text.size(), "-", std::hash<std::string>()(text)); }

[[noreturn]] void refuse(std::string_view verb, const std::string& path, std::string_view why) {
  throw Refusal(concat("cannot ", verb, " ", quote(path), ": ", why));
}

}  // namespace

bool isSceneName(std::string_view path) { return path.ends_with(".scene.json") || path.ends_with(".scenario.json"); }

Workspace::Workspace(const std::string& path) {
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
  if (path.empty() || error) refuse("open", path, error ? error.message() : "it is no path");
  if (fs::is_directory(real, error)) {
    folder_ = fs::canonical(real, error);
    return;
  }
  if (!fs::exists(real, error) && real.extension() != ".json")
    refuse("open", path, "there is no such folder, and the name of a new behavior must end in .etho.json");
  folder_ = real.parent_path();
  if (!fs::is_directory(folder_, error)) refuse("open", path, "its folder does not exist");
  first_ = real.filename();
  if (real.extension() == ".json") known_.insert(real);
  open(*first_);
}

Result<fs::path, std::string> Workspace::locate(const std::string& path) const {
  const auto failure = [](std::string why) { return Failure{std::move(why)}; };
  if (path.empty() || path.find('\0') != std::string::npos) return failure("it is no path");
  // Made normal first: past a folder that is not there, weakly_canonical would take ".." back to a link and leave it.
  std::error_code error;
  fs::path real = fs::weakly_canonical((folder_ / path).lexically_normal(), error);
  if (error) return failure(error.message());
  if (std::mismatch(folder_.begin(), folder_.end(), real.begin(), real.end()).first != folder_.end())
    return failure("it is outside the folder that the editor was opened on; open a parent folder that holds both");
  if (fs::is_symlink(real, error)) return failure("it is a link that leads nowhere");
  return real;
}

bool Workspace::isGraphFile(const fs::path& file) const {
  if (hasGraphName(file.native())) return true;
  if (file.extension() != ".json") return false;
  const std::lock_guard lock(knowing_);
  if (known_.contains(file)) return true;
  const auto text = fileSystem().read(file);
  return text && namesItsFormat(*text) && known_.insert(file).second;
}

fs::path Workspace::requireEditable(const std::string& path) const {
  const auto file = locate(path);
  if (!file) refuse("open", path, file.error());
  if (file->filename() == kManifestName || !isGraphFile(*file))
    refuse("open", path, "it is no graph file, such as NAME.etho.json, NAME.scene.json or NAME.scenario.json");
  return *file;
}

Result<std::string, std::string> Workspace::read(const std::string& path) const {
  const auto file = locate(path);
  if (!file) return Failure{file.error()};
  auto bytes = fileSystem().read(*file);
  if (!bytes || file->filename() == kManifestName || isGraphFile(*file) || isSave(*bytes)) return bytes;
  return Failure{std::string(R"(it is no graph file: it has no "etho": 1)")};
}

std::string Workspace::identify(const std::string& path) const {
  const auto file = locate(path);
  return file ? file->lexically_relative(folder_).string() : path;
}

std::vector<std::string> Workspace::files() const {
  std::vector<std::string> paths;
  if (first_) paths.push_back(*first_);
  std::error_code error;
  fs::recursive_directory_iterator entry(folder_, fs::directory_options::skip_permission_denied, error);
  for (size_t seen = 0; !error && entry != end(entry) && seen < kMostEntries; entry.increment(error), ++seen) {
    const std::string name = entry->path().filename();
    std::error_code ignored;
    if (name.starts_with('.') || name == "node_modules") {
      entry.disable_recursion_pending();
    } else if (hasGraphName(name) && entry->is_regular_file(ignored)) {
      // A link is listed as the file that it leads to, so that no file has two drafts.
      const auto file = locate(entry->path());
      if (file && isGraphFile(*file)) paths.push_back(file->lexically_relative(folder_));
    }
  }
  std::sort(paths.begin(), paths.end());
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  return paths;
}

std::optional<std::string> Workspace::first() const {
  if (first_) return first_;
  const std::vector<std::string> paths = files();
  if (paths.empty()) return std::nullopt;
  const auto behavior = std::find_if_not(paths.begin(), paths.end(), isSceneName);
  return behavior != paths.end() ? *behavior : paths.front();
}

Stored Workspace::open(const std::string& path) const {
  const fs::path file = requireEditable(path);
  std::error_code error;
  if (fs::status(file, error).type() == fs::file_type::not_found) return {};
  const auto text = readWithinLimit(file, fileSystem());
  if (!text) refuse("open", path, text.error());
  return {*text, versionOf(*text)};
}

std::optional<Stored> Workspace::save(const std::string& path, const std::string& text,
                                      const std::optional<std::string>& version) {
  const std::lock_guard lock(saving_);
  Stored stored = open(path);
  if (stored.version != version) return std::nullopt;
  if (version && text == stored.text) return stored;
  const auto formatted = format({path, text});
  const std::string& bytes = formatted ? *formatted : text;
  if (version && bytes == stored.text) return stored;
  if (bytes.size() > kLargestFile)
    refuse("save", path, concat("it is larger than the limit of ", kLargestFile >> 20U, " MiB"));

  const fs::path file = requireEditable(path);
  std::error_code error;
  fs::create_directories(file.parent_path(), error);
  bool changed = false;
  const auto failure = writeAtomically(file, bytes, [&]() -> std::optional<std::string> {
    const auto now = fileSystem().read(file);  // Again, since flushing to the disk takes a while.
    changed = now ? versionOf(*now) != version : version.has_value();
    return changed ? std::optional("it has changed") : std::nullopt;
  });
  if (changed) return std::nullopt;
  if (failure) refuse("save", path, *failure);
  return Stored{bytes, versionOf(bytes)};
}

std::optional<std::string> Workspace::manifestFor(const std::string& path) const {
  const auto file = locate(path);
  std::error_code error;
  for (fs::path folder = file ? file->lexically_relative(folder_) : ""; folder.has_relative_path();) {
    folder = folder.parent_path();
    if (fs::exists(folder_ / folder / kManifestName, error)) return folder / kManifestName;
  }
  return std::nullopt;
}

}  // namespace etho::tools
