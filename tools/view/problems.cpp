// Puts each problem on the part of a graph in whose text it lies.
#include <algorithm>

#include "tools/view/as_written.hpp"
#include "tools/view/behavior_view.hpp"

namespace etho::tools {
namespace {

using Place = ProblemView::Place;

// The file is cut into stretches, each of which lasts until the next begins.
class Stretches {
 public:
  explicit Stretches(const OpenedFile& file) {
    addKeys(file.root(), {});
    addUses(file.root());
    for (const size_t behavior : file.ownBehaviors())
      addBehavior(file.jsonOf(behavior), std::string(file.project().behaviors[behavior].name.text));
  }

  Place at(const char* text) const {
    const auto after = places_.upper_bound(text);
    return after == places_.begin() ? Place() : std::prev(after)->second;
  }

 private:
  void addKeys(const Json* object, const Place& place) {
    for (const Json* member : membersInOrder(object)) places_[member->key().location.at] = place;
  }

  void addUses(const Json* user) {
    const Json* uses = memberOf(user, "uses");
    if (uses == nullptr) return;
    for (const Json& use : uses->items()) places_[use.location().at] = {};
  }

  void addBehavior(const Json& json, const std::string& name) {
    addKeys(&json, {});
    addUses(&json);
    addNodes(json.find("nodes"), name);
    for (const Json* function : membersInOrder(json.find("functions"))) {
      const std::string graph = graphId(name, function->key().text);
      addKeys(function, places_[function->key().location.at] = {graph, {}, {}, {}});
      addNodes(function->find("nodes"), graph);
    }
    addKeys(json.find("transitions"), {});
    for (const Json* rules : membersInOrder(json.find("transitions"))) {
      for (size_t i = 0; rules->is(Json::Kind::Array) && i < rules->items().size(); ++i)
        addRule(rules->items()[i], name, std::string(rules->key().text), i);
    }
  }

  void addRule(const Json& rule, const std::string& graph, const std::string& machine, size_t index) {
    Place place{graph, {}, {}, std::pair(machine, index)};
    const Json* then = rule.find("then");
    if (then != nullptr) place.node = ruleName(machine, index);
    addKeys(&rule, places_[rule.location().at] = place);
    if (then != nullptr) places_[then->key().location.at].port = "then";
  }

  void addNodes(const Json* nodes, const std::string& graph) {
    for (const Json* node : membersInOrder(nodes)) {
      const Place place{graph, std::string(node->key().text), {}, {}};
      addKeys(node, places_[node->key().location.at] = place);
      for (const char* key : {"then", "else"}) {
        if (const Json* wires = node->find(key)) places_[wires->key().location.at].port = key;
      }
      for (const char* key : {"in", "with", "out"}) {
        for (const Json* port : membersInOrder(node->find(key)))
          (places_[port->key().location.at] = place).port = concat(key, ".", port->key().text);
      }
    }
  }

  std::map<const char*, Place> places_;
};

// Finds the text at each line and column. They come in order, so it goes through the file once.
class TextCursor {
 public:
  explicit TextCursor(std::string_view text) : text_(text), offset_(byteOrderMarkSize(text)) {}

  const char* advanceTo(int line, int column) {
    for (; offset_ < text_.size(); ++offset_) {
      const char c = text_[offset_];
      if (startsCodePoint(c) && std::pair(line_, column_) >= std::pair(line, column)) break;
      if (c == '\n' || (c == '\r' && text_.substr(offset_ + 1, 1) != "\n")) {
        ++line_;
        column_ = 1;
      } else if (startsCodePoint(c)) {
        ++column_;
      }
    }
    return text_.data() + offset_;
  }

 private:
  std::string_view text_;
  size_t offset_;
  int line_ = 1;
  int column_ = 1;
};

// An input that is left out has no text, so only the message tells which it is.
std::optional<std::string> missingInput(std::string_view message) {
  constexpr std::string_view kWords = " needs the input '";
  const size_t at = message.rfind(kWords);
  if (at == std::string_view::npos) return std::nullopt;
  message.remove_prefix(at + kWords.size());
  return concat("in.", message.substr(0, message.size() - 1));
}

}  // namespace

std::vector<ProblemView> viewProblems(const OpenedFile& file) {
  std::vector<ProblemView> problems;
  for (const Diagnostic& diagnostic : file.problems()) problems.push_back({diagnostic, {}});
  if (problems.empty() || file.root() == nullptr) return problems;

  const Source& source = file.project().files[0].source();
  const Stretches stretches(file);
  TextCursor cursor(source.text);
  for (auto& [diagnostic, place] : problems) {
    if (diagnostic.file != source.path || diagnostic.line == 0) continue;
    place = stretches.at(cursor.advanceTo(diagnostic.line, diagnostic.column));
    if (place.node && !place.port) place.port = missingInput(diagnostic.message);
  }
  return problems;
}

}  // namespace etho::tools
