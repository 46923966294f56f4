// Keeps the server's exceptions from the game.
#include "tools/server/debugger.hpp"

#include <cstdio>
#include <filesystem>

#include "schema/text.hpp"
#include "tools/server/editor_server.hpp"
#include "tools/text/refusal.hpp"

namespace etho {

Debugger::Debugger(World& world, const Registry& nodes, const std::string& folder, DebuggerOptions options) {
  try {
    if (!std::filesystem::is_directory(folder)) throw tools::Refusal(concat(quote(folder), " is no folder"));
    server_ = std::make_unique<tools::EditorServer>(tools::EditorOptions{folder, options.port, nodes, true});
    server_->setWorld(&world);
    url_ = server_->url();
  } catch (const std::exception& error) {
    server_.reset();
    failure_ = error.what();
  }
  const std::string news = server_ ? concat("Debug at ", url_, "\n") : concat("No debugger: ", failure_, "\n");
  if (options.announce) std::fputs(news.c_str(), stderr);
}

Debugger::~Debugger() = default;

void Debugger::update() {
  if (server_) server_->update();
}

void Debugger::setWorld(World* world) {
  if (server_) server_->setWorld(world);
}

}  // namespace etho
