// Compares what the system says of each file and, while that may be too coarse to show a write, its contents.
#include "tools/cli/file_watcher.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <functional>
#include <system_error>

namespace etho::cli {
namespace {

constexpr std::chrono::milliseconds kBetweenLooks{50};

// FAT counts time in steps of two seconds.
constexpr std::time_t kCoarsestSeconds = 2;

// The same for all the paths of one file, even of one that is missing.
std::filesystem::path placeOf(const std::string& path) {
  std::error_code error;
  const std::filesystem::path place = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? std::filesystem::path(path) : place;
}

}  // namespace

// The time of the last change of status is one that no program can set back.
FileWatcher::Version FileWatcher::look(const std::string& path, const Version& before) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return {};
  Version version{{static_cast<int64_t>(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec}};
  if (before.isOld && version.stamp == before.stamp) return before;
  version.isOld = std::time(nullptr) > status.st_ctim.tv_sec + kCoarsestSeconds;
  if (const auto text = fileSystem().read(path)) version.contents = std::hash<std::string>()(*text);
  return version;
}

void FileWatcher::watch(const std::string& path) const {
  if (files_.contains(path)) return;
  const Version version = look(path, {});
  files_[path] = {version, version};
}

bool FileWatcher::watches(const std::string& path) const {
  const std::filesystem::path place = placeOf(path);
  return std::ranges::any_of(files_, [&](const auto& file) { return placeOf(file.first) == place; });
}

Result<std::string, std::string> FileWatcher::read(const std::string& path) const {
  watch(path);  // First, so that a write between the two is seen later.
  return fileSystem().read(path);
}

std::vector<std::string> FileWatcher::takeSaved() {
  if (std::chrono::steady_clock::now() < nextLook_) return {};
  bool isChanging = false;
  for (auto& [path, file] : files_) {
    const Version version = look(path, file.latest);
    isChanging = isChanging || version != file.latest;
    file.latest = version;
  }
  nextLook_ = std::chrono::steady_clock::now() + kBetweenLooks;
  if (isChanging) return {};

  std::vector<std::string> saved;
  for (auto& [path, file] : files_) {
    if (file.known != file.latest) saved.push_back(path);
    file.known = file.latest;
  }
  return saved;
}

}  // namespace etho::cli
