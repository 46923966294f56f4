// Finds the recorded answer for each call of a host's node.
#include "e2e/answer_book.hpp"

#include <algorithm>
#include <cmath>

#include "schema/text.hpp"

namespace etho {
namespace {

using Addresses = std::function<std::string(Instance)>;

// Recurses as deep as a type is nested, which is bounded.
void appendKey(const Value& value, const Addresses& address, std::string& key) {
  const Type type = value.type();
  if (type.isInstance()) {
    key += value.asInstance() ? address(value.asInstance()) : "";
  } else if (type == kFloat || type.isVector()) {
    for (int i = 0; i < type.width(); ++i)
      key += std::isnan(value.component(i)) ? "nan " : concat(toSlot(value.component(i)), " ");
  } else if (type.isReference() || type.isStruct()) {
    key += concat(value.asText().size(), " ", value.asText(), value.items().size(), " ");
    for (const Value& item : value.items()) appendKey(item, address, key);
  } else {
    key += std::to_string(value.asInt());
  }
  key += ',';
}

// The types tell a pure node's overloads apart.
std::string keyOfNode(std::string key, std::span<const Type> signature) {
  for (const Type type : signature) key += concat(" ", type.name());
  return key + '\n';
}

}  // namespace

void AnswerBook::open(std::span<const Answer> answers) {
  answers_ = answers;
  used_.assign(answers.size(), 0);
  queues_ = decltype(queues_)();  // Clearing would take time for each bucket of the largest step so far.
  const Addresses address = [this](Instance standIn) { return script_.textOf(standIn); };
  for (size_t i = 0; i < answers.size(); ++i) {
    const CallPattern& call = answers[i].call;
    const std::string node = keyOfNode(call.node, call.signature);
    const std::string by = call.by ? address(*call.by) : "";
    std::string key = node;
    for (const std::optional<Value>& input : call.inputs) appendKey(input.value_or(Value()), address, key);
    queues_[key + by].answers.push_back(i);
    if (exact_ || answers[i].failure) continue;
    standing_[node] = &answers[i];
    standing_[concat(node, " ", by)] = &answers[i];
  }
}

const Answer* AnswerBook::standing(const std::string& key) const {
  const auto found = standing_.find(key);
  return found != standing_.end() ? found->second : nullptr;
}

AnswerBook::Found AnswerBook::find(const HostCall& made) {
  const Addresses address = [&](Instance instance) { return addressOf(made.self().world(), instance); };
  const std::string node = keyOfNode(made.node().name, made.node().inputs);
  const std::string by = address(made.self().instance());
  std::string key = node;
  for (size_t i = 0; i < made.node().inputs.size(); ++i) appendKey(made.input(i), address, key);

  auto found = queues_.find(key + by);
  if (found == queues_.end()) found = queues_.find(key);
  if (found != queues_.end()) {
    Queue& queue = found->second;
    if (queue.next == queue.answers.size()) return {&answers_[queue.answers.back()], false};
    const size_t index = queue.answers[queue.next];
    if (++used_[index] == answers_[index].times) ++queue.next;
    return {&answers_[index], true};
  }
  const Answer* own = standing(concat(node, " ", by));
  const Answer* shared = standing(node + " ");
  if (own == nullptr && shared == nullptr) return {standing(node), false};
  return {own == nullptr || (shared != nullptr && std::less<>()(own->location.at, shared->location.at)) ? shared : own,
          false};
}

const Answer* AnswerBook::rewind() {
  for (size_t i = 0; exact_ && i < answers_.size(); ++i) {
    if (used_[i] < answers_[i].times) return &answers_[i];
  }
  std::fill(used_.begin(), used_.end(), 0);
  for (auto& [key, queue] : queues_) queue.next = 0;
  return nullptr;
}

}  // namespace etho
