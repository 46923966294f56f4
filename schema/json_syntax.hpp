// Says in a person's words why a file is not JSON.
#pragma once

#include <string_view>

namespace etho {

class Reporter;

// What the parser knew when it gave up.
struct SyntaxFault {
  std::string_view text;   // The whole file.
  const char* lastGood;    // The end of the last token that it accepted.
  const char* stoppedAt;   // The last byte that it read.
  const char* openedAt;    // The innermost bracket that is still open, or null.
  std::string_view cause;  // Its own message.
};

void reportSyntaxFault(const SyntaxFault& fault, Reporter& reporter);

}  // namespace etho
