// The edits to nodes and wires. Each takes its Edit, read into a tree as a file is.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/api/registry.hpp"
#include "tools/edits/parts.hpp"

namespace etho::tools {

// These two give the ids of the new nodes.
std::string addNode(SourceValue& file, const SourceValue& edit, const Registry& registry);
std::vector<std::string> paste(SourceValue& file, const SourceValue& edit, const Registry& registry);

void removeNodes(SourceValue& file, const SourceValue& edit);
void moveNodes(SourceValue& file, const SourceValue& edit);
void setComment(SourceValue& file, const SourceValue& edit);

// `takesText` says whether a literal for the port is typed without quotes.
void setInput(SourceValue& file, const SourceValue& edit, const std::function<bool()>& takesText);

// A node's id and a port's.
struct WireEnd {
  static WireEnd of(const SourceValue& end) { return {end["node"].text(), end["port"].text()}; }

  std::string node;
  std::string port;
};

void connect(const GraphSource& graph, const WireEnd& from, const WireEnd& to, const Registry& registry);
void disconnect(const GraphSource& graph, const WireEnd& from, const WireEnd& to);

// `port` is "in.NAME" or "with.NAME".
void writeInput(SourceValue& node, std::string_view port, SourceValue value);

// What `paste` takes: `{ nodes, positions }`, with no wire to a node that stays behind.
SourceValue copy(SourceValue& file, const SourceValue& request);

}  // namespace etho::tools
