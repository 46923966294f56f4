// How the library gets at files. It opens none but through a Resolver.
#pragma once

#include <map>
#include <string>

#include "schema/result.hpp"

namespace etho {

// Paths are UTF-8, with '/' between their parts.
class Resolver {
 public:
  Resolver() = default;
  Resolver(const Resolver&) = default;
  Resolver& operator=(const Resolver&) = default;
  virtual ~Resolver() = default;

  // The file's bytes, or why they cannot be had.
  virtual Result<std::string, std::string> read(const std::string& path) const = 0;

  // The same text for all the paths of one file, so that it is loaded once.
  virtual std::string identify(const std::string& path) const { return path; }
};

// Files that the host has in memory.
class MemoryFiles final : public Resolver {
 public:
  MemoryFiles& add(std::string path, std::string text);
  Result<std::string, std::string> read(const std::string& path) const override;

 private:
  std::map<std::string, std::string> files_;
};

// Reads from the disk.
const Resolver& fileSystem();

}  // namespace etho
