// What each subcommand is asked to do. Each returns the exit code.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runtime/api/registry.hpp"
#include "tools/cli/engine.hpp"
#include "tools/cli/manifests.hpp"

namespace etho::cli {

// Rule 9.3.
inline constexpr int kSuccess = 0;
inline constexpr int kFailure = 1;
inline constexpr int kWrongCall = 2;

struct RunRequest {
  std::string file;
  std::optional<int64_t> ticks;
  bool trace = false;
  bool realtime = false;
  bool watch = false;
  bool profile = false;
  std::optional<std::string> save;
  std::optional<std::string> load;
  bool acceptLosses = false;
  EngineChoice engine;
};
int runCommand(const RunRequest& request, Manifests& manifests);

struct TestRequest {
  std::vector<std::string> paths;
  bool roundTrip = false;
  EngineChoice engine;
};
int testCommand(const TestRequest& request, Manifests& manifests);

struct CheckRequest {
  std::vector<std::string> files;
  bool json = false;
  bool strict = false;
  bool listing = false;
  bool plain = false;
};
int checkCommand(const CheckRequest& request, Manifests& manifests);

struct FmtRequest {
  std::vector<std::string> paths;
  bool check = false;
};
int fmtCommand(const FmtRequest& request);

struct DrawRequest {
  std::string file;
  bool machines = false;
  std::string format = "dot";
  std::optional<std::string> out;
};
int drawCommand(const DrawRequest& request, Manifests& manifests);

struct EditRequest {
  std::string path;
  int port = 0;
  bool noOpen = false;
};
int editCommand(const EditRequest& request, const std::optional<std::string>& manifest);

struct NodesRequest {
  std::optional<std::string> type;
  bool json = false;
  bool markdown = false;
};
int nodesCommand(const NodesRequest& request, const Registry& nodes);

}  // namespace etho::cli
