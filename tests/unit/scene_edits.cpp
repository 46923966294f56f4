// Edits the graphs of a generated scene, as their author might between a save and a load.
#include "tests/unit/scene_edits.hpp"

#include <algorithm>
#include <cctype>

#include "nodes/standard.hpp"
#include "tests/unit/generator_plan.hpp"
#include "tests/unit/json_tree.hpp"

namespace etho::test {
namespace {

using Parts = std::vector<JsonTree*>;

constexpr const char* kWaitingNodes[] = {
    R"({"type": "Delay", "in": {"seconds": 0.15}, "then": [$]})",
    R"({"type": "Fork", "out": {"a": [$]}})",
    R"({"type": "For", "in": {"from": 0, "to": 2}, "out": {"body": [$]}})",
    R"({"type": "Do once", "out": {"first": [$]}})",
};

constexpr const char* kHarmlessNodes[] = {
    R"({"type": "Sequence", "then": [$]})",
    R"({"type": "Sequence", "out": {"0": [$]}})",
    R"({"type": "Branch", "in": {"condition": true}, "out": {"true": [$]}})",
    R"({"type": "Branch", "in": {"condition": {"expr": "sum == sum"}}, "out": {"true": [$]}})",
};

class Editor {
 public:
  Editor(const Files& files, Random& random) : files_(files), random_(random) {
    for (const auto& [path, text] : files) {
      if (path != kMainFile) trees_.emplace(path, JsonTree::read(text));
    }
  }

  Files finish() {
    for (const auto& [path, tree] : trees_) files_[path] = tree.write();
    return files_;
  }

  void addHostWaits() {
    for (JsonTree* node : membersOf("nodes")) {
      if (node->find("type")->text() != "Delay" || !random_.percent(30)) continue;
      node->set("type", R"("test:Wait")");
      node->erase("in");
    }
  }

  void addHarmlessNodes() {
    for (JsonTree* graph : named("nodes")) {
      for (size_t left = wiresOf(*graph).size() / 3; left > 0; --left) insert(*graph, random_.among(kHarmlessNodes));
    }
  }

  void editAnything() {
    switch (random_.below(13)) {
      case 0:
      case 1: return insert(busyGraph(), random_.among(kWaitingNodes));
      case 2:
      case 3: return removeNode(busyGraph());
      case 4:
      case 5: return rewire(busyGraph());
      case 6: return changeWait();
      case 7: return rename(random_.oneOf({"v0", "v1", "v2", "g3", "g7", "c0", "l0", "a0", "m0", "gm0", "e1"}));
      case 8: return rename(random_.percent(70) ? concat("s", random_.below(8)) : random_.oneOf({"actor0", "callee0"}));
      case 9: return changeDeclaration("variables");
      case 10: return changeDeclaration(random_.among(membersOf("structs"))->key);
      default: return changeStates();
    }
  }

 private:
  Parts named(std::string_view key) {
    Parts found;
    for (auto& [path, tree] : trees_) {
      tree.forEach([&](JsonTree& part) {
        if (part.key == key && !part.items.empty()) found.push_back(&part);
      });
    }
    return found;
  }

  Parts membersOf(std::string_view key) {
    Parts found;
    for (JsonTree* owner : named(key)) {
      for (JsonTree& member : owner->items) found.push_back(&member);
    }
    return found;
  }

  JsonTree& busyGraph() {
    return *random_.weighted(named("nodes"),
                             [](const JsonTree* graph) { return static_cast<int>(graph->items.size()); });
  }

  // The texts that name where each leads.
  static Parts wiresOf(JsonTree& graph) {
    Parts wires;
    for (JsonTree& node : graph.items) {
      for (JsonTree& port : node.items) {
        if (port.key != "then" && port.key != "else" && port.key != "out") continue;
        port.forEach([&](JsonTree& part) {
          if (part.isText()) wires.push_back(&part);
        });
      }
    }
    return wires;
  }

  void insert(JsonTree& graph, std::string node) {
    const Parts wires = wiresOf(graph);
    if (wires.empty()) return;
    const std::string id = concat("added", random_.bits() >> 24U);
    node.replace(node.find('$'), 1, std::exchange(random_.among(wires)->token, inQuotes(id)));
    graph.set(id, node);
  }

  // The wires to it go to the first node after it, or nowhere.
  void removeNode(JsonTree& graph) {
    JsonTree node = random_.among(graph.items);
    graph.erase(node.key);
    const JsonTree* then = node.find("then");
    const std::string next = then != nullptr && !then->items.empty() ? then->items[0].token : "";
    graph.forEach([&](JsonTree& part) {
      if (part.token == inQuotes(node.key) && !next.empty()) part.token = next;
      if (next.empty())
        std::erase_if(part.items, [&](const JsonTree& item) { return item.token == inQuotes(node.key); });
    });
  }

  void rewire(JsonTree& graph) {
    const Parts wires = wiresOf(graph);
    if (wires.empty()) return;
    JsonTree* one = random_.among(wires);
    JsonTree* other = random_.among(wires);
    const std::string was = std::exchange(one->token, other->token);
    if (random_.percent(50)) other->token = was;
  }

  void changeWait() {
    for (JsonTree* node : membersOf("nodes")) {
      if (!random_.percent(40)) continue;
      const std::string type = node->find("type")->text();
      if (type == "Fork") node->set("in", random_.oneOf({R"({"until": "all"})", R"({"until": "first"})"}));
      if (type == "On timer")
        node->set("in", random_.oneOf({R"({"seconds": 0.05})", R"({"seconds": 1, "repeat": false})"}));
      if (type == "Delay")
        node->find("in")->set("busy", random_.oneOf({R"("ignore")", R"("restart")", R"("overlap")"}));
      if (type == "Wait until" || type == "Wait for event")
        random_.percent(50) ? node->find("in")->erase("timeout") : void(node->find("in")->set("timeout", "0.1"));
    }
  }

  // Without saying so under "renamed", so that to a save the old thing is gone and the other is new.
  void rename(const std::string& word) {
    const auto replaceIn = [&](std::string& text) {
      const auto isLetter = [&](size_t at) {
        return at < text.size() && (std::isalnum(text[at]) != 0 || text[at] == '_');
      };
      for (size_t at = 0; (at = text.find(word, at)) != std::string::npos; at += word.size()) {
        if (!isLetter(at - 1) && !isLetter(at + word.size()) && text.compare(at + word.size(), 5, ".etho") != 0)
          text.insert(at + word.size(), "x");
      }
    };
    replaceIn(files_[kMainFile]);
    for (auto& [path, tree] : trees_) {
      tree.forEach([&](JsonTree& part) {
        replaceIn(part.key);
        replaceIn(part.token);
      });
    }
  }

  // Of a variable or a field: its name passes to a new one of another type, or to none.
  void changeDeclaration(const std::string& ownerKey) {
    const Parts owners = named(ownerKey);
    if (owners.empty()) return;
    JsonTree& owner = *random_.among(owners);
    const std::string name = random_.among(owner.items).key;
    rename(name);
    const std::string type = inQuotes(random_.among(variableTypes()).name());
    const char* scope = random_.oneOf({"", "", R"(, "scope": "global")"});
    if (random_.percent(80)) owner.set(name, ownerKey == "variables" ? concat(R"({"type": )", type, scope, "}") : type);
  }

  void changeStates() {
    Parts parents;
    for (JsonTree* machines : named("machines")) {
      machines->forEach([&](JsonTree& part) {
        if (part.find("states") != nullptr || part.find("regions") != nullptr) parents.push_back(&part);
      });
    }
    JsonTree& parent = *random_.among(parents);
    JsonTree* regions = parent.find("regions");
    std::vector<JsonTree>& children = (regions != nullptr ? regions : parent.find("states"))->items;
    const int choice = random_.below(4);
    if (choice == 0) {
      // A state goes inside the one beside it, or the two change what they hold.
      const std::string moved = concat("{", inQuotes(children.back().key), ": ", children.back().write(), "}");
      if (children.size() < 2 || !children[0].items.empty()) return children[0].items.swap(children.back().items);
      children[0].set("states", moved);
      children[0].set("start", inQuotes(children.back().key));
      children.pop_back();
    } else if (choice == 1) {
      children[0].items.swap(children.back().items);
    } else if (choice == 2 && regions == nullptr) {
      parent.set("history", random_.oneOf({"false", "true", R"("deep")"}));
    } else {
      parent.find(regions != nullptr ? "regions" : "states")->key = regions != nullptr ? "states" : "regions";
      parent.erase("history");
      parent.erase("start");
    }
    if (JsonTree* states = parent.find("states")) parent.set("start", inQuotes(states->items[0].key));
  }

  Files files_;
  Random& random_;
  std::map<std::string, JsonTree> trees_;
};

Files edited(const Files& files, Random& random, void (Editor::*edit)()) {
  Editor editor(files, random);
  (editor.*edit)();
  return editor.finish();
}

}  // namespace

const Registry& nodesWithHostWait() {
  static const Registry kNodes = [] {
    Registry nodes = standardNodes();
    nodes.latent("test:Wait", "").out<std::string>("answer").run([](Token /*token*/) {});
    return nodes;
  }();
  return kNodes;
}

Files withCrowdsUpTo(int most, Files files) {
  const auto renumber = [&](std::string& text) {
    const size_t space = text.find(' ', text.find("actor"));
    if (space == std::string::npos) return;
    size_t digits = 0;
    const int number = std::stoi(text.substr(space + 1), &digits);
    text.replace(space + 1, digits, concat((number - 1) % most + 1));
  };
  JsonTree scene = JsonTree::read(files[kMainFile]);
  for (JsonTree& crowd : scene.find("instances")->items) {
    if (JsonTree* count = crowd.find("count")) count->token = concat(std::min(std::stoi(count->token), most));
  }
  scene.find("steps")->forEach([&](JsonTree& part) {
    renumber(part.key);
    renumber(part.token);
  });
  files[kMainFile] = scene.write();
  return files;
}

Files withHostWaits(const Files& files, Random& random) { return edited(files, random, &Editor::addHostWaits); }
Files withHarmlessNodes(const Files& files, Random& random) { return edited(files, random, &Editor::addHarmlessNodes); }
Files withAnyEdit(const Files& files, Random& random) { return edited(files, random, &Editor::editAnything); }

}  // namespace etho::test
