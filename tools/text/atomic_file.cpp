// Fills a temporary file beside the real one, flushes it to the disk, and renames it.
#include "tools/text/atomic_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <filesystem>
#include <system_error>

#include "schema/result.hpp"
#include "schema/text.hpp"

namespace etho::tools {
namespace {

namespace fs = std::filesystem;

constexpr int kMostLinks = 40;

std::string lastFailure() { return std::generic_category().message(errno); }

fs::path folderOf(const fs::path& file) { return file.has_parent_path() ? file.parent_path() : "."; }

// The file to replace or make. Unlike fs::canonical, it follows a link to a file that is not there yet.
Result<fs::path, std::string> targetOf(fs::path file) {
  const auto failure = [](std::string why) { return Failure{std::move(why)}; };
  std::error_code error;
  const fs::file_status status = fs::status(file, error);
  if (error && status.type() != fs::file_type::not_found) return failure(error.message());
  if (fs::is_directory(status)) return failure("it is a folder, not a file");
  if (fs::exists(status) && !fs::is_regular_file(status)) return failure("it is not a regular file");
  if (fs::exists(status) && access(file.c_str(), W_OK) != 0) return failure("it is read-only");

  for (int links = 0; links < kMostLinks && fs::is_symlink(file, error); ++links)
    file = file.parent_path() / fs::read_symlink(file, error);
  if (!fs::is_directory(folderOf(file), error)) return failure("its folder does not exist");
  if (!file.has_filename()) return failure("it is not the name of a file");
  if (access(folderOf(file).c_str(), W_OK) != 0) return failure("its folder is read-only");
  return file;
}

// Not mkstemp: a new file would need the umask, and to read that is to change it for all the host's threads.
int openTemporary(const fs::path& target, std::string& path) {
  const mode_t mode = access(target.c_str(), F_OK) == 0 ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  for (int attempt = 0;; ++attempt) {
    path = folderOf(target) / concat(".etho-", getpid(), "-", attempt);
    const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file >= 0 || errno != EEXIST) return file;
  }
}

// Only root may give a file away, and some file systems have no permissions. Neither is a reason to lose the bytes.
void copyPermissions(const fs::path& from, int to) {
  struct stat old {};
  if (stat(from.c_str(), &old) != 0) return;
  if (fchown(to, old.st_uid, old.st_gid) != 0 && fchown(to, static_cast<uid_t>(-1), old.st_gid) != 0) {
    old.st_mode &= ~static_cast<mode_t>(S_IRWXG);  // Those rights were for another group.
  }
  fchmod(to, old.st_mode & ACCESSPERMS);
}

bool writeAll(int file, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(file, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(written);
  }
  return true;
}

// Makes the rename last through a power cut, where the system can.
void flushFolder(const fs::path& folder) {
  const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY);
  if (descriptor < 0) return;
  fsync(descriptor);
  close(descriptor);
}

}  // namespace

std::optional<std::string> whyUnwritable(const std::string& path) {
  const auto target = targetOf(path);
  return target ? std::nullopt : std::optional(target.error());
}

std::optional<std::string> writeAtomically(const std::string& path, std::string_view bytes,
                                           const std::function<std::optional<std::string>()>& lastCheck) {
  const auto target = targetOf(path);
  if (!target) return target.error();
  std::string temporary;
  const int file = openTemporary(*target, temporary);
  if (file < 0) return lastFailure();
  copyPermissions(*target, file);

  std::optional<std::string> failure;
  struct sigaction ignored {};  // A limit on the size of files would end the process.
  struct sigaction before {};
  ignored.sa_handler = SIG_IGN;
  sigaction(SIGXFSZ, &ignored, &before);
  if (!writeAll(file, bytes) || fsync(file) != 0) failure = lastFailure();
  sigaction(SIGXFSZ, &before, nullptr);
  if (close(file) != 0 && !failure) failure = lastFailure();
  if (!failure && lastCheck) failure = lastCheck();
  if (!failure && rename(temporary.c_str(), target->c_str()) != 0) failure = lastFailure();
  if (failure) {
    unlink(temporary.c_str());
  } else {
    flushFolder(folderOf(*target));
  }
  return failure;
}

}  // namespace etho::tools
