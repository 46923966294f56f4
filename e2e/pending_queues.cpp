// The pending calls of each latent node in the order begun.
#include "e2e/pending_queues.hpp"

namespace etho {

void PendingQueues::add(const PendingCall& call) {
  for (const Instance by : {call.instance, Instance()}) queues_[{std::string(call.node), by}].push_back(call.token);
}

void PendingQueues::reset(std::span<const PendingCall> calls) {
  queues_.clear();
  for (const PendingCall& call : calls) add(call);
}

void PendingQueues::search(const World& world, const std::string& node, Instance by,
                           const std::function<bool(Token)>& isFound) {
  std::list<Token>& queue = queues_[{node, by}];
  for (auto token = queue.begin(); token != queue.end();) {
    if (!world.isPending(*token)) {
      token = queue.erase(token);
    } else if (isFound(*token++)) {
      return;
    }
  }
}

std::optional<Token> PendingQueues::find(const World& world, const std::string& node, Instance by, int64_t skip) {
  std::optional<Token> found;
  search(world, node, by, [&](Token token) {
    if (skip-- == 0) found = token;
    return found.has_value();
  });
  return found;
}

int64_t PendingQueues::countOlder(const World& world, const PendingCall& call) {
  int64_t passed = -1;
  search(world, std::string(call.node), call.instance, [&](Token token) {
    ++passed;
    return token == call.token;
  });
  return passed;
}

}  // namespace etho
