// The two kinds of session.
#pragma once

#include <memory>

#include "tools/debug/run_options.hpp"
#include "tools/debug/session.hpp"

namespace etho::tools {

std::unique_ptr<Session> playedSession(PlayOptions options);
std::unique_ptr<Session> attachedSession(AttachOptions options);

}  // namespace etho::tools
