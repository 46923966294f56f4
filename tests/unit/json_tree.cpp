// JSON that a test can change and write out again. The reader bounds how deep it is.
#include "tests/unit/json_tree.hpp"

#include <algorithm>
#include <stdexcept>

#include "schema/json.hpp"
#include "schema/reporter.hpp"
#include "schema/text.hpp"

namespace etho::test {
namespace {

JsonTree copyOf(const Json& json, std::string_view file) {
  const std::string_view rest = file.substr(json.location().at - file.data());
  JsonTree tree{std::string(json.key().text), std::string(rest.substr(0, tokenLength(rest))), {}};
  tree.items.reserve(json.items().size());
  for (const Json& item : json.items()) tree.items.push_back(copyOf(item, file));
  return tree;
}

void append(const JsonTree& tree, std::string_view gap, std::string& out) {
  out.append(tree.token).append(gap);
  for (const JsonTree& item : tree.items) {
    if (&item != tree.items.data()) out.append(",").append(gap);
    if (tree.isObject()) out.append("\"").append(item.key).append("\":").append(gap);
    append(item, gap, out);
  }
  if (tree.isObject() || tree.isList()) out.append(tree.isObject() ? "}" : "]").append(gap);
}

}  // namespace

JsonTree JsonTree::read(std::string text) {
  Reporter reporter;
  const JsonFile file({"tree.json", std::move(text)}, reporter);
  if (file.root() == nullptr) throw std::runtime_error(render(reporter.diagnostics()));
  return copyOf(*file.root(), file.source().text);
}

std::string JsonTree::write(std::string_view betweenTokens) const {
  std::string out;
  append(*this, betweenTokens, out);
  return out;
}

JsonTree* JsonTree::find(std::string_view name) {
  const auto found = std::ranges::find(items, name, &JsonTree::key);
  return found != items.end() ? &*found : nullptr;
}

JsonTree& JsonTree::set(const std::string& name, std::string json) {
  JsonTree* member = find(name);
  if (member == nullptr) member = &items.emplace_back();
  *member = read(std::move(json));
  member->key = name;
  return *member;
}

void JsonTree::erase(std::string_view name) {
  std::erase_if(items, [key = std::string(name)](const JsonTree& item) { return item.key == key; });
}

void JsonTree::forEach(const std::function<void(JsonTree&)>& visit) {
  visit(*this);
  for (JsonTree& item : items) item.forEach(visit);
}

}  // namespace etho::test
