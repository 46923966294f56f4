// What `etho run --profile` prints.
#pragma once

#include <string>

#include "runtime/world/profile.hpp"

namespace etho::cli {

std::string profileReport(const Profile& profile);

}  // namespace etho::cli
