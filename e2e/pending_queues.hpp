// The pending calls of each latent node in the order begun, by which steps name them in place of tokens.
#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "runtime/world/world.hpp"

namespace etho {

// A call that is over stays until a search passes it, so nobody need tell of its end.
class PendingQueues {
 public:
  void add(const PendingCall& call);
  void reset(std::span<const PendingCall> calls);

  // The call that has `skip` older ones before it, among those by one instance or, with none, by any.
  std::optional<Token> find(const World& world, const std::string& node, Instance by, int64_t skip);

  // The reverse.
  int64_t countOlder(const World& world, const PendingCall& call);

 private:
  void search(const World& world, const std::string& node, Instance by, const std::function<bool(Token)>& isFound);

  std::map<std::pair<std::string, Instance>, std::list<Token>> queues_;
};

}  // namespace etho
