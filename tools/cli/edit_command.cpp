// `etho edit`: hands over to the program etho-edit, which lies beside this one.
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"

namespace etho::cli {

int editCommand(const EditRequest& request, const std::optional<std::string>& manifest) {
  if (const char* why = ETHO_WHY_NO_EDITOR; *why != 0) {
    complain(concat("this etho was built without the editor: ", why), "docs/building.md says how to build it");
    return kFailure;
  }
  std::error_code error;  // Where there is no /proc, PATH is searched.
  std::string program = std::filesystem::read_symlink("/proc/self/exe", error).replace_filename("etho-edit");
  std::string path = request.path;
  std::string port = concat(request.port);
  std::string open = request.noOpen ? "no-open" : "open";
  std::optional<std::string> nodes = manifest;
  const std::array<char*, 6> words = {program.data(), path.data(), port.data(), open.data(),
                                      nodes ? nodes->data() : nullptr};
  execvp(words[0], words.data());
  complain(concat("cannot start '", printable(program), "': ", std::generic_category().message(errno)),
           "it is built and installed with etho, and must stay beside it");
  return kFailure;
}

}  // namespace etho::cli
