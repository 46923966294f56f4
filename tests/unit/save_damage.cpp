// Spoils saves, as a bad disk or a careless hand would.
#include "tests/unit/save_damage.hpp"

#include <algorithm>
#include <cstdlib>

#include "schema/text.hpp"

namespace etho::test {
namespace {

constexpr const char* kNumbers[] = {"0",
                                    "1",
                                    "2",
                                    "-1",
                                    "64",
                                    "1000",
                                    "4294967296",
                                    "2305843009213693952",
                                    "9223372036854775807",
                                    "-9223372036854775808",
                                    "0.5",
                                    "1e308"};
constexpr const char* kOthers[] = {"null", "true", "false", "[]", "{}", "0", R"("")", R"("nan")", R"({"shared": 0})"};

// Goes down by random items, so that the small parts of a save get as many changes as its long columns.
JsonTree& anyPart(JsonTree& tree, Random& random, std::string& path) {
  JsonTree* part = &tree;
  while (!part->items.empty() && (part == &tree || random.percent(88))) {
    const size_t index = random.below(part->items.size());
    part = &part->items[index];
    path += part->key.empty() ? concat("[", index, "]") : "." + part->key;
  }
  return *part;
}

// What the same key has elsewhere is the likeliest to get past the reader.
std::string anotherText(JsonTree& section, const JsonTree& part, Random& random) {
  std::vector<const JsonTree*> texts;
  section.forEach([&](const JsonTree& other) {
    if (other.isText() && other.key == part.key) texts.push_back(&other);
  });
  return random.among(texts)->token;
}

void changeItems(JsonTree& part, Random& random) {
  std::vector<JsonTree>& items = part.items;
  const auto one = items.begin() + random.below(items.size());
  const auto other = items.begin() + random.below(items.size());
  if (random.percent(30)) {
    items.erase(one);
  } else if (part.isObject()) {
    part.set(random.oneOf({"fork", "in", "held", "token", "repeat", "for", "count", "lost_branch"}),
             random.oneOf({"0", "1", "true"}));
  } else if (random.percent(50)) {
    std::iter_swap(one, other);
  } else {
    items.insert(other, JsonTree(*one));
  }
}

}  // namespace

std::string withDamagedBytes(std::string save, Random& random) {
  if (random.percent(25)) return save.substr(0, random.below(save.size()));
  for (int left = random.between(1, 2); left > 0; --left) {
    const size_t at = random.below(save.size());
    switch (random.below(6)) {
      case 0: save.erase(at, 1); break;
      case 1: save.insert(at, 1, save[at]); break;
      default: save[at] = static_cast<char>(save[at] ^ (1 << random.below(8)));
    }
  }
  return save;
}

SaveChanger::SaveChanger(std::string save) : tree_(JsonTree::read(std::move(save))) { tree_.set("checksum", "null"); }

std::string SaveChanger::change(Random& random, std::string& changes) const {
  JsonTree tree = tree_;
  for (int left = random.oneOf({1, 1, 2, 3}); left > 0; --left) {
    JsonTree* likely = tree.find(random.oneOf({"waits", "waits", "places", "behaviors", "globals", "suspended"}));
    JsonTree& section = likely != nullptr && !likely->items.empty() && random.percent(75) ? *likely : tree;
    changes += " " + section.key;
    JsonTree& part = anyPart(section, random, changes);
    if (random.percent(10) || (part.items.empty() && !part.isText() && !isDigit(part.token.back()))) {
      JsonTree other = JsonTree::read(random.among(kOthers));
      other.key = part.key;
      part = std::move(other);
    } else if (!part.items.empty()) {
      changeItems(part, random);
    } else if (part.isText()) {
      part.token = anotherText(section, part, random);
    } else {
      const int64_t near = std::strtoll(part.token.c_str(), nullptr, 10) ^ random.between(1, 3);
      part.token = random.percent(40) ? concat(near) : random.among(kNumbers);
    }
    changes += "=" + part.token;
  }
  return tree.write();
}

}  // namespace etho::test
