// Why a request from the editor cannot be done, in words for its user.
#pragma once

#include <stdexcept>

namespace etho::tools {

struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace etho::tools
