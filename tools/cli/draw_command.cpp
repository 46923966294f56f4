// `etho draw`: a file's node graphs or state charts, as DOT, SVG or Mermaid.
#include <numeric>

#include "tools/cli/commands.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/graphviz.hpp"
#include "tools/draw/draw.hpp"
#include "tools/text/atomic_file.hpp"
#include "tools/view/behavior_view.hpp"

namespace etho::cli {
namespace {

std::vector<tools::BehaviorView> behaviorsToDraw(tools::OpenedFile& file) {
  std::vector<size_t> chosen = file.ownBehaviors();
  if (file.project().isScene) {
    chosen.resize(file.project().behaviors.size());
    std::iota(chosen.begin(), chosen.end(), 0);
  }
  std::vector<tools::BehaviorView> behaviors;
  behaviors.reserve(chosen.size());
  for (const size_t behavior : chosen) behaviors.push_back(tools::viewBehavior(file, behavior));
  return behaviors;
}

Result<std::string, std::string> pictureOf(tools::OpenedFile& file, const DrawRequest& request) {
  const std::vector<tools::BehaviorView> behaviors = behaviorsToDraw(file);
  const auto charts = request.machines ? tools::chartsOf(behaviors) : std::vector<tools::Chart>();
  if (request.machines ? charts.empty() : behaviors.empty())
    return Failure{concat("this has no ", request.machines ? "machine" : "behavior", " to draw")};
  if (request.format == "mermaid") return tools::chartsAsMermaid(charts);
  std::string dot = request.machines ? tools::chartsAsDot(charts) : tools::graphsAsDot(behaviors);
  if (request.format == "svg") return svgOf(dot);
  return dot;
}

}  // namespace

int drawCommand(const DrawRequest& request, Manifests& manifests) {
  if (request.format == "mermaid" && !request.machines) {
    complain("only state charts can be drawn for Mermaid", "add --machines");
    return kWrongCall;
  }
  const auto refuse = [](const Diagnostics& errors) {
    err().write(render(errors, err().color()));
    return kFailure;
  };
  const Manifests::Nodes& nodes = manifests.nodesFor(request.file);
  if (!nodes) return refuse(nodes.error());
  tools::OpenedFile file(request.file, fileSystem(), *nodes);
  if (file.hasErrors()) return refuse(file.problems());

  const Result<std::string, std::string> picture = pictureOf(file, request);
  if (!picture) {
    complainOf(request.file, picture.error());
    return kFailure;
  }
  if (!request.out) {
    out().write(*picture);
  } else if (const std::optional<std::string> why = tools::writeAtomically(*request.out, *picture)) {
    complainOf(*request.out, concat("cannot write this: ", *why));
    return kFailure;
  }
  return kSuccess;
}

}  // namespace etho::cli
