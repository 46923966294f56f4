// Reads and writes saves for the user.
#include "tools/cli/save_files.hpp"

#include <filesystem>
#include <fstream>
#include <system_error>

#include "runtime/code/program.hpp"
#include "runtime/save/document.hpp"
#include "schema/json.hpp"
#include "schema/text.hpp"
#include "tools/cli/console.hpp"
#include "tools/text/atomic_file.hpp"

namespace etho::cli {
namespace {

bool succeeded(const std::string& path, const std::optional<std::string>& whyNot) {
  if (whyNot) complainOf(path, concat("cannot write the save: ", *whyNot));
  return !whyNot;
}

// A JSON object, perhaps after blanks or a byte order mark, or a CBOR map. This spares reading a large file in vain.
bool canBeginSave(char first) {
  constexpr unsigned kCborMap = 5;
  return std::string_view("{ \t\r\n\xEF").find(first) != std::string_view::npos ||
         static_cast<uint8_t>(first) >> 5U == kCborMap;
}

struct Refusal {
  std::string why;
  std::string hint = {};
};

constexpr const char* kNoSave = "it is no save of Etho's";

// A save may be larger than any graph, since it grows with its world.
Result<std::string, Refusal> readSave(const std::string& path, const Limits& limits) {
  const auto refuse = [](std::string why, std::string hint = {}) {
    return Failure{Refusal{std::move(why), std::move(hint)}};
  };
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(path, error);
  if (error || size <= kLargestFile) {
    Result<std::string, std::string> bytes = fileSystem().read(path);
    if (!bytes) return refuse(bytes.error());
    return std::move(*bytes);
  }
  if (const uintmax_t most = kLargestFile + static_cast<uintmax_t>(limits.memory); size > most) {
    return refuse(concat("it is larger than the limit of ", most >> 20U, " MiB"),
                  "if it is a save, raise the scene's limit 'memory'");
  }
  std::ifstream stream(path, std::ios::binary);
  if (stream && !canBeginSave(static_cast<char>(stream.peek()))) return refuse(kNoSave);
  std::string bytes(size, '\0');
  if (!stream.read(bytes.data(), std::ssize(bytes))) return refuse("it cannot be read");
  return bytes;
}

// A save that is damaged or too new counts as one.
std::optional<Refusal> whyNoSave(const std::string& path, const Limits& limits) {
  const Result<std::string, Refusal> bytes = readSave(path, limits);
  if (!bytes) return bytes.error();
  Document document(limits);
  try {
    if (document.isSave(*bytes)) return std::nullopt;
  } catch (const Fault& fault) {
    return Refusal{fault.message, fault.hint};
  }
  return Refusal{kNoSave};
}

}  // namespace

bool canSaveTo(const std::string& path) { return succeeded(path, tools::whyUnwritable(path)); }

bool mayReplace(const std::string& path, const Library& library) {
  std::error_code error;
  if (std::filesystem::file_size(path, error) == 0 || error) return true;
  const std::optional<Refusal> refusal = whyNoSave(path, library.program().scene.limits);
  if (!refusal) return true;
  complainOf(path, concat("cannot write the save over this file: ", refusal->why),
             refusal->hint.empty() ? "choose another name, or remove the file" : refusal->hint);
  return false;
}

bool saveTo(const std::string& path, World& world) {
  const auto save = world.save(path.ends_with(".cbor") ? SaveFormat::Cbor : SaveFormat::Json);
  if (save) return succeeded(path, tools::writeAtomically(path, *save));
  complainOf(path, concat("cannot save the world: ", save.error().message), save.error().hint);
  return false;
}

Loading loadFrom(const std::string& path, World& world, bool acceptsLosses) {
  const Result<std::string, Refusal> save = readSave(path, world.library().program().scene.limits);
  if (!save) {
    complainOf(path, concat("cannot read the save: ", save.error().why), save.error().hint);
    return Loading::Failed;
  }
  const auto report = world.load(*save, [&](const RestoreReport& withLosses) {
    print(withLosses);
    return acceptsLosses;
  });
  if (report && !report->hasLosses()) print(*report);
  if (report || world.error() != nullptr) return Loading::Done;
  if (report.error().code == ErrorCode::WouldLoseData) {
    complainOf(path, "not loaded: the graphs cannot keep all of this save",
               R"(say what things are now called under "renamed", or add --accept-losses)");
    return Loading::LosesData;
  }
  complainOf(path, report.error().message, report.error().hint);
  return Loading::Failed;
}

void print(const RestoreReport& report) {
  std::string lines = render(report);
  if (lines.empty()) return;
  lines.pop_back();
  err().writeLine(lines);
}

}  // namespace etho::cli
