// The nodes that can be added to a graph.
#pragma once

#include "tools/view/opened_file.hpp"

namespace etho::tools {

struct LooseWire {
  std::string node;
  std::string port;
  bool isFromInput = false;
};

struct PaletteEntry {
  std::string type;
  std::string title;
  std::string kind;
  std::string family;
  std::string help;
  std::vector<std::pair<std::string, std::string>> settings;
  std::optional<std::string> port;
};

// Throws a Refusal for a graph, a node or a port that is not there.
std::vector<PaletteEntry> listPalette(OpenedFile& file, const std::string& graph,
                                      const std::optional<LooseWire>& fitting);

}  // namespace etho::tools
