// Tells when a file that a load has read, or has missed, is saved.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "schema/resolver.hpp"

namespace etho::cli {

// Reads from the disk, and watches each path that it is asked for. It polls, so it does not matter how an editor
// writes.
class FileWatcher final : public Resolver {
 public:
  Result<std::string, std::string> read(const std::string& path) const override;
  std::string identify(const std::string& path) const override { return fileSystem().identify(path); }

  // The file need not exist.
  void watch(const std::string& path) const;
  bool watches(const std::string& path) const;  // Under any of its names.
  void clear() { files_.clear(); }

  // The files saved since they were read or last given here. It gives none while any is still changing, as an editor
  // may empty or remove a file before it writes. Call it as often as you like: it looks 20 times a second at most.
  std::vector<std::string> takeSaved();

 private:
  struct Version {
    bool operator==(const Version& other) const { return stamp == other.stamp && contents == other.contents; }

    std::array<int64_t, 4> stamp{};  // Zeros for no file.
    size_t contents = 0;             // A hash.
    bool isOld = false;              // So old that the next write must change the stamp.
  };

  struct File {
    Version known;
    Version latest;
  };

  static Version look(const std::string& path, const Version& before);

  mutable std::map<std::string, File> files_;
  std::chrono::steady_clock::time_point nextLook_;
};

}  // namespace etho::cli
