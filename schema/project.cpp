#include "schema/project.hpp"

#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <utility>

namespace etho {
namespace {

constexpr int kUnreadable = -1;
constexpr int kScene = -2;

// Follows `uses` depth first, on a stack of its own since files decide how deep that goes.
class ProjectReader {
 public:
  ProjectReader(Project& project, const Resolver& resolver, Reporter& reporter)
      : project_(project), resolver_(resolver), reporter_(reporter) {}

  void read(const std::string& path, const std::function<void(SceneDocument&)>& amend) {
    const JsonFile* file = open(path, nullptr);
    if (file == nullptr) {
      project_.complete = false;
      return;
    }
    if (const Json& root = *file->root(); !isScene(root) && root.find("name") == nullptr &&
                                          (root.find("actions") != nullptr || root.find("axes") != nullptr)) {
      project_.complete = false;
      return reporter_.error(root.location(), "this file maps input, and is no behavior or scene",
                             R"(name it in a scene's "input", and load that)");
    }
    project_.isScene = isScene(*file->root());
    if (project_.isScene) {
      project_.scene = readScene(*file->root(), reporter_);
      if (amend) amend(project_.scene);
      if (const Json* input = project_.scene.inputAsWritten) followInput(*input, path);
      loaded_[resolver_.identify(path)] = kScene;
      stack_.push_back({kScene, 0, project_.scene.usesAsWritten});
    } else {
      loaded_[resolver_.identify(path)] = begin(*file->root(), 0);
      const Name name = found_[0].name;
      if (!name.text.empty()) project_.scene.instances.push_back({name, name, {}, std::nullopt});
    }
    while (!stack_.empty()) advance();
    for (const int behavior : finished_) {
      BehaviorDocument& document = project_.behaviors.emplace_back(std::move(found_[behavior]));
      for (int& used : document.uses) used = worldOrder_[used];
    }
  }

 private:
  struct Visit {
    int behavior;
    size_t file;
    std::span<const Json> usesLeft;
  };

  const JsonFile* open(const std::string& path, const Json* namedAt) {
    auto text = readWithinLimit(path, resolver_);
    if (text) {
      const JsonFile& file = project_.files.emplace_back(Source{path, std::move(*text)}, reporter_);
      return file.root() != nullptr ? &file : nullptr;
    }
    const std::string& why = text.error();
    if (namedAt != nullptr) {
      reporter_.error(namedAt->location(), concat("cannot load '", printable(path), "': ", why));
    } else {
      reporter_.fileError(path, concat("cannot load this: ", why));
    }
    return nullptr;
  }

  void followInput(const Json& written, const std::string& scene) {
    const size_t errors = reporter_.count();
    const bool isPath = written.is(Json::Kind::Text);
    const JsonFile* file = isPath ? open(relativeTo(scene, written.text()), &written) : nullptr;
    if (isPath && file == nullptr) return;
    InputDocument input = readInput(isPath ? *file->root() : written, isPath, reporter_);
    if (reporter_.count() == errors) project_.scene.input = std::move(input);
  }

  int begin(const Json& json, size_t file) {
    const int behavior = static_cast<int>(found_.size());
    found_.push_back(readBehavior(json, &json == project_.files[file].root(), reporter_));
    found_.back().file = file;
    worldOrder_.push_back(0);
    stack_.push_back({behavior, file, found_.back().usesAsWritten});
    return behavior;
  }

  int follow(const Json& use, size_t user) {
    if (use.is(Json::Kind::Object)) return begin(use, user);
    if (!use.is(Json::Kind::Text)) {
      reporter_.error(use.location(), "each of 'uses' must be a path, or a behavior written in place");
      return kUnreadable;
    }
    const std::string path = relativeTo(project_.files[user].source().path, use.text());
    const auto [entry, isNew] = loaded_.try_emplace(resolver_.identify(path), kUnreadable);
    if (const JsonFile* file = isNew ? open(path, &use) : nullptr) {
      entry->second = isScene(*file->root()) ? kScene : begin(*file->root(), project_.files.size() - 1);
    }
    if (entry->second == kScene) reporter_.error(use.location(), "this is a scene; only behaviors can be used");
    return entry->second;
  }

  void advance() {
    const Visit visit = stack_.back();
    if (visit.usesLeft.empty()) {
      stack_.pop_back();
      if (visit.behavior == kScene) return;
      worldOrder_[visit.behavior] = static_cast<int>(finished_.size());
      finished_.push_back(visit.behavior);
      return;
    }
    stack_.back().usesLeft = visit.usesLeft.subspan(1);
    const int used = follow(visit.usesLeft.front(), visit.file);
    const bool readable = used >= 0 && !found_[used].name.text.empty();
    if (!readable) project_.complete = false;
    if (visit.behavior == kScene) return;
    if (used >= 0) found_[visit.behavior].uses.push_back(used);
    if (!readable) found_[visit.behavior].complete = false;
  }

  Project& project_;
  const Resolver& resolver_;
  Reporter& reporter_;
  std::vector<BehaviorDocument> found_;  // In the order met.
  std::vector<int> worldOrder_;
  std::vector<int> finished_;
  std::vector<Visit> stack_;
  std::unordered_map<std::string, int> loaded_;
};

}  // namespace

Result<std::string, std::string> readWithinLimit(const std::string& path, const Resolver& resolver) {
  if (path.find('\0') != std::string::npos) return Failure{std::string("it is no path")};
  Result<std::string, std::string> text = resolver.read(path);
  if (!text || text->size() <= kLargestFile) return text;
  return Failure{concat("it is larger than the limit of ", kLargestFile >> 20U, " MiB")};
}

std::string relativeTo(const std::string& file, std::string_view path) {
  std::u8string written(path.begin(), path.end());
  std::replace(written.begin(), written.end(), u8'\\', u8'/');
  const std::filesystem::path base = std::u8string(file.begin(), file.end());
  const std::u8string joined = (base.parent_path() / written).lexically_normal().generic_u8string();
  return {joined.begin(), joined.end()};
}

Project readProject(const std::string& path, const Resolver& resolver, Reporter& reporter,
                    const std::function<void(SceneDocument&)>& amend) {
  Project project;
  ProjectReader(project, resolver, reporter).read(path, amend);
  return project;
}

}  // namespace etho
