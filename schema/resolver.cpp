#include "schema/resolver.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "schema/json.hpp"

namespace etho {
namespace {

namespace fs = std::filesystem;

fs::path toPath(const std::string& utf8) { return std::u8string(utf8.begin(), utf8.end()); }

class FileSystem final : public Resolver {
 public:
  Result<std::string, std::string> read(const std::string& path) const override {
    const auto failure = [](std::string why) { return Failure{std::move(why)}; };
    const fs::path file = toPath(path);
    std::error_code error;
    const fs::file_status status = fs::status(file, error);
    if (status.type() == fs::file_type::not_found) return failure("there is no such file");
    if (error) return failure(error.message());
    if (fs::is_directory(status)) return failure("it is a folder, not a file");
    if (!fs::is_regular_file(status)) return failure("it is not a regular file");  // A pipe could block for ever.

    // One byte past the limit is enough for the loader to refuse the file.
    std::string text(std::min<uintmax_t>(fs::file_size(file, error), kLargestFile + 1), '\0');
    std::ifstream stream(file, std::ios::binary);
    if (!stream.read(text.data(), static_cast<std::streamsize>(text.size()))) return failure("it cannot be read");
    return text;
  }

  std::string identify(const std::string& path) const override {
    std::error_code error;
    const std::u8string canonical = fs::canonical(toPath(path), error).generic_u8string();
    return error ? path : std::string(canonical.begin(), canonical.end());
  }
};

}  // namespace

MemoryFiles& MemoryFiles::add(std::string path, std::string text) {
  files_[std::move(path)] = std::move(text);
  return *this;
}

Result<std::string, std::string> MemoryFiles::read(const std::string& path) const {
  const auto found = files_.find(path);
  if (found == files_.end()) return Failure{std::string("there is no such file")};
  return found->second;
}

const Resolver& fileSystem() {
  static const FileSystem kFileSystem;
  return kFileSystem;
}

}  // namespace etho
