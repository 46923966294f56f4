// Reads each request, lays its drafts over the disk, and hands it to the part that knows the answer.
#include "tools/server/editor_server.hpp"

#include <shared_mutex>

#include "e2e/json_output.hpp"
#include "e2e/manifest.hpp"
#include "nodes/standard.hpp"
#include "schema/json.hpp"
#include "schema/text.hpp"
#include "tools/debug/run.hpp"
#include "tools/debug/sources.hpp"
#include "tools/edits/edits.hpp"
#include "tools/server/http_server.hpp"
#include "tools/server/workspace.hpp"
#include "tools/text/refusal.hpp"
#include "tools/view/view.hpp"

namespace etho::tools {
namespace {

JsonOutput parse(const std::string& body) {
  const auto limitDepth = [](int depth, JsonOutput::parse_event_t, const JsonOutput&) {
    if (depth > kDeepestNesting) throw Refusal("the request is nested too deeply");
    return true;
  };
  JsonOutput request = JsonOutput::parse(body, limitDepth, false);
  if (!request.is_object()) throw Refusal("the request is no JSON object");
  return request;
}

const std::string& textAt(const JsonOutput& request, const char* key) {
  const auto found = request.find(key);
  if (found == request.end() || !found->is_string()) throw Refusal(concat("the request needs the text ", quote(key)));
  return found->get_ref<const std::string&>();
}

JsonOutput orNull(const std::optional<std::string>& text) { return text ? JsonOutput(*text) : JsonOutput(); }

JsonOutput jsonOf(const Stored& stored) { return {{"text", stored.text}, {"version", orNull(stored.version)}}; }

Answer success(const JsonOutput& json) { return {200, oneLine(json)}; }

// The `text` and the `others` of a Draft or an Edited.
Texts draftsIn(const JsonOutput& draft, const std::string& path) {
  Texts texts = draft.value("others", Texts());
  texts[path] = textAt(draft, "text");
  return texts;
}

// With a faulty manifest, a file can still be edited with the standard nodes.
struct Nodes {
  Registry registry;
  Diagnostics faults;
};

JsonOutput viewWith(const Nodes& nodes, const std::string& path, const Resolver& drafts) {
  JsonOutput view = viewOf(path, drafts, nodes.registry);
  JsonOutput problems = JsonOutput::array();
  for (const Diagnostic& fault : nodes.faults) {
    problems.push_back({{"file", fault.file},
                        {"line", fault.line},
                        {"column", fault.column},
                        {"message", fault.message},
                        {"hint", fault.hint},
                        {"warning", fault.warning}});
  }
  view["problems"].insert(view["problems"].begin(), problems.begin(), problems.end());
  return view;
}

}  // namespace

Answer Answer::refusal(int status, const std::string& why) { return {status, oneLine({{"error", why}})}; }

class EditorServer::Routes {
 public:
  explicit Routes(EditorOptions options)
      : options_(std::move(options)),
        workspace_(options_.path),
        run_(options_.inGame ? nullptr : ownRun()),
        http_(options_.port,
              [this](const std::string& route, const std::string& body) { return answer(route, body); }) {}
  Routes(const Routes&) = delete;
  Routes& operator=(const Routes&) = delete;

  ~Routes() {
    if (run_) run_->close();  // The server waits for its requests.
  }

  std::string url() const { return http_.url(); }

  std::optional<std::string> manifestOutOfReach() const {
    if (options_.nodes) return std::nullopt;
    std::error_code error;
    for (std::filesystem::path folder = workspace_.folder();; folder = folder.parent_path()) {
      if (exists(folder / kManifestName, error))
        return folder == workspace_.folder() ? std::nullopt : std::optional<std::string>(folder / kManifestName);
      if (!folder.has_relative_path()) return std::nullopt;
    }
  }

  void setWorld(World* world) {
    if (run_) run_->close();
    const std::lock_guard lock(replacingRun_);
    run_.reset();
    if (world == nullptr) return;
    run_ = std::make_unique<Run>(AttachOptions{world, &*options_.nodes, &workspace_, options_.path});
  }

  void update() {
    if (run_) run_->update();
  }

 private:
  std::unique_ptr<Run> ownRun() {
    const auto nodes = [this](const std::string& path) {
      Nodes found = nodesFor(path);
      if (!found.faults.empty()) throw Refusal(render(found.faults));
      return std::move(found.registry);
    };
    const auto writeNewFile = [this](const std::string& path, const std::string& text) {
      if (!workspace_.save(path, text, std::nullopt)) throw Refusal(concat(quote(path), " is there already"));
    };
    return std::make_unique<Run>(PlayOptions{&workspace_, nodes, writeNewFile});
  }

  Nodes nodesFor(const std::string& path) const {
    if (options_.nodes) return {*options_.nodes, {}};
    const std::optional<std::string> manifest = workspace_.manifestFor(path);
    if (!manifest) return {standardNodes(), {}};
    auto registry = readManifest(*manifest, workspace_);
    return registry ? Nodes{std::move(*registry), {}} : Nodes{standardNodes(), registry.error()};
  }

  Answer answer(const std::string& route, const std::string& body) {
    try {
      return dispatch(route, body);
    } catch (const Refusal& refusal) {
      return Answer::refusal(400, refusal.what());
    } catch (const JsonOutput::exception& error) {
      return Answer::refusal(400, concat("the request has the wrong shape: ", error.what()));
    } catch (const std::exception& error) {
      return Answer::refusal(500, error.what());
    }
  }

  Answer dispatch(const std::string& route, const std::string& body) {
    if (route == "GET /api/workspace") return success(describeWorkspace());
    if (route == "POST /api/open") return success(jsonOf(workspace_.open(textAt(parse(body), "path"))));
    if (route == "POST /api/save") return save(parse(body));
    if (route == "POST /api/view") return success(view(parse(body)));
    if (route == "POST /api/edit") return success(edit(parse(body)));
    if (route == "POST /api/palette") return success(palette(parse(body)));
    if (route == "POST /api/copy") return success(copy(parse(body)));
    if (route == "POST /api/run") return success(run(parse(body)));
    return Answer::refusal(404, "there is no such route");
  }

  JsonOutput describeWorkspace() const {
    JsonOutput files = JsonOutput::array();
    for (const std::string& path : workspace_.files())
      files.push_back({{"path", path}, {"kind", isSceneName(path) ? "scene" : "behavior"}});
    return {{"name", workspace_.folder().filename().string()},
            {"files", std::move(files)},
            {"first", orNull(workspace_.first())},
            {"attached", options_.inGame}};
  }

  Answer save(const JsonOutput& request) {
    const std::string& path = textAt(request, "path");
    const auto version = request.at("version").is_null() ? std::nullopt : std::optional(textAt(request, "version"));
    const std::string& text = textAt(request, "text");
    // The page gets broken UTF-8 with those bytes replaced. To send that back is no change.
    const std::string stored = workspace_.open(path).text;
    const std::optional<Stored> saved =
        workspace_.save(path, oneLine(text) == oneLine(stored) ? stored : text, version);
    return saved ? success(jsonOf(*saved)) : Answer{409, oneLine(jsonOf(workspace_.open(path)))};
  }

  // The workspace as the page has it.
  LaidOver withDrafts(const JsonOutput& request) const {
    const std::string& path = textAt(request, "path");
    workspace_.requireEditable(path);
    return {workspace_, draftsIn(request, path)};
  }

  JsonOutput view(const JsonOutput& request) const {
    const std::string& path = textAt(request, "path");
    return viewWith(nodesFor(path), path, withDrafts(request));
  }

  JsonOutput edit(const JsonOutput& request) const {
    const std::string& path = textAt(request, "path");
    const LaidOver drafts = withDrafts(request);
    const Nodes nodes = nodesFor(path);
    const auto allPaths = [&] {
      std::vector<std::string> paths = workspace_.files();
      for (const auto& [unsaved, text] : draftsIn(request, path)) paths.push_back(unsaved);  // Some may be new.
      return paths;
    };
    JsonOutput edited = applyEdits(path, request.at("edits"), drafts, nodes.registry, allPaths);
    edited["view"] = viewWith(nodes, path, LaidOver(drafts, draftsIn(edited, path)));
    return edited;
  }

  JsonOutput palette(const JsonOutput& request) const {
    const std::string& path = textAt(request, "path");
    return paletteOf(path, request, withDrafts(request), nodesFor(path).registry);
  }

  JsonOutput copy(const JsonOutput& request) const {
    return copyNodes(textAt(request, "path"), request, withDrafts(request));
  }

  JsonOutput run(const JsonOutput& request) {
    const std::shared_lock lock(replacingRun_);
    if (!run_) throw Refusal("the game has no world now");
    return run_->handle(request);
  }

  EditorOptions options_;
  Workspace workspace_;
  std::shared_mutex replacingRun_;
  std::unique_ptr<Run> run_;
  HttpServer http_;  // Last, since its threads use the rest.
};

EditorServer::EditorServer(EditorOptions options) : routes_(std::make_unique<Routes>(std::move(options))) {}

EditorServer::~EditorServer() = default;

std::string EditorServer::url() const { return routes_->url(); }

std::optional<std::string> EditorServer::manifestOutOfReach() const { return routes_->manifestOutOfReach(); }

void EditorServer::setWorld(World* world) { routes_->setWorld(world); }

void EditorServer::update() { routes_->update(); }

}  // namespace etho::tools
