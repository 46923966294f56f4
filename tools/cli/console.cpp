// The command's two streams.
#include "tools/cli/console.hpp"

#include <unistd.h>

#include <cstdlib>

#include "schema/diagnostic.hpp"
#include "schema/text.hpp"

namespace etho::cli {
namespace {

bool wantsNoColor() {
  const char* setting = std::getenv("NO_COLOR");
  return setting != nullptr && *setting != '\0';
}

}  // namespace

Stream::Stream(std::FILE* file)
    : file_(file), terminal_(isatty(fileno(file)) != 0), color_(terminal_ && !wantsNoColor()) {}

void Stream::write(std::string_view text) const {
  if (text.empty()) return;
  if (file_ == stderr) std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), file_);
}

void Stream::writeLine(std::string_view line) const {
  if (terminal_) {
    for (size_t end = line.find('\n'); end != std::string_view::npos; end = line.find('\n')) {
      write(printable(line.substr(0, end)) + "\n");
      line.remove_prefix(end + 1);
    }
    write(printable(line));
  } else {
    write(line);
  }
  std::fputc('\n', file_);
}

bool Stream::flush() const { return std::fflush(file_) == 0 && std::ferror(file_) == 0; }

const Stream& out() {
  static const Stream kOut(stdout);
  return kOut;
}

const Stream& err() {
  static const Stream kErr(stderr);
  return kErr;
}

void complainOf(std::string_view file, std::string_view message, std::string_view hint) {
  Diagnostic diagnostic;
  diagnostic.file = file;
  diagnostic.message = printable(message);
  diagnostic.hint = hint;
  err().write(render(diagnostic, err().color()));
}

void complain(std::string_view message, std::string_view hint) { complainOf("etho", message, hint); }

}  // namespace etho::cli
