// The node reference for people: as plain text, and as Markdown.
#include "tools/cli/node_reference.hpp"

#include <algorithm>
#include <sstream>
#include <utility>
#include <vector>

#include "schema/names.hpp"
#include "tools/cli/node_facts.hpp"
#include "tools/cli/text_table.hpp"

namespace etho::cli {
namespace {

constexpr size_t kTextWidth = 100;
constexpr size_t kNotesWidth = 75;

constexpr std::string_view kPreface = R"(# Node reference

<!-- Made by `etho nodes --markdown`. To change it, change nodes/ and build the target `regenerate`. -->

*Event* nodes start flows, *exec* nodes run in flows, and *pure* nodes compute a value when it is read
([the language](language.md) has the rules). `etho nodes TYPE` prints any entry of this page.

| Port | Where a graph writes it |
| --- | --- |
| input | In `in`. It is required unless it has a default. |
| arguments | In `with`. |
| data output | In another node's input, as `{"from": "node.port"}`, or as `@node.port` in an expression. |
| exec input | In another node's exec wire, as `"node.entry"`. |
| exec output | In `out`; `else` and `then` are keys of the node itself. |

A pure node has one output, `value`, and is also a function in expressions; its signatures are listed. An argument
with a `?` or a default can be left out, and any can be given by name. `T` is any one type, and `K` and `V` are those
of a map's keys and values. `B` is the behavior that the node names or is in. An `int` is accepted wherever a
`float` is.

)";

struct PortRow {
  std::string role;
  std::string name;  // Empty where the names differ from node to node.
  std::string notes;
};

// A pure node's signatures say it all, unless an input is special.
std::vector<PortRow> portsOf(const NodeType& type) {
  std::vector<PortRow> rows;
  const auto addMany = [&](const char* role, PortSource source) {
    if (source != PortSource::None) rows.push_back({role, "", concat("named after ", describePorts(source))});
  };
  for (size_t i = 0; i < type.inputs.size(); ++i) {
    const Input& input = type.inputs[i];
    if (type.kind != NodeKind::Pure || input.setting != Setting::None || !input.isRequired()) {
      rows.push_back({"input", input.name, describeInput(type, i)});
    }
  }
  addMany("arguments", type.with);
  for (const Output& output : type.outputs)
    rows.push_back({"data output", output.name, describeOutput(type, output.type)});
  addMany("data outputs", type.moreOutputs);
  for (const NodeType::SideEntry& entry : type.sideEntries) rows.push_back({"exec input", entry.name, ""});
  addMany("exec inputs", type.stateEntries ? PortSource::States : PortSource::None);
  for (const std::string& name : type.execOutputs) rows.push_back({"exec output", name, type.loops ? "each pass" : ""});
  addMany("exec outputs", type.moreExecOutputs);
  if (type.hasElse) rows.push_back({"exec output", "else", "if no wired output was chosen"});
  if (hasThen(type)) rows.push_back({"exec output", "then", ""});
  return rows;
}

std::vector<NodeTypes> byFamily(NodeTypes types) {
  std::vector<NodeTypes> families;
  while (!types.empty()) {
    const auto inFamily = [&](const NodeType* type) { return type->family == types.front()->family; };
    families.emplace_back(types.begin(), std::find_if_not(types.begin(), types.end(), inFamily));
    types = types.subspan(families.back().size());
  }
  return families;
}

std::string wrap(std::string_view text, size_t width) {
  std::string lines;
  while (text.size() > width && text.rfind(' ', width) != std::string_view::npos) {
    const size_t end = text.rfind(' ', width);
    lines += concat(text.substr(0, end), "\n");
    text.remove_prefix(end + 1);
  }
  return concat(lines, text, "\n");
}

// Backticks keep their meaning, and what is between them is left alone.
std::string escapeMarkdown(std::string_view written) {
  const std::string text = printable(written);
  const bool hasCode = std::count(text.begin(), text.end(), '`') % 2 == 0 && text.find("``") == std::string::npos;
  std::string escaped;
  bool inCode = false;
  for (const char c : text) {
    if (c == '`' && hasCode) {
      inCode = !inCode;
    } else if (!inCode && std::string_view("\\*[]<|`").find(c) != std::string_view::npos) {
      escaped += '\\';
    }
    escaped += c;
  }
  return escaped;
}

std::string anchorOf(const NodeType& type) {
  std::string anchor = toLower(type.name);
  std::replace(anchor.begin(), anchor.end(), ' ', '-');
  std::erase(anchor, ':');
  return anchor;
}

std::string markdownEntry(const NodeType& type) {
  std::string entry =
      concat("\n### ", escapeMarkdown(type.name), "\n\n*(", kindName(type), ")* ", escapeMarkdown(type.help), "\n");
  if (type.kind == NodeKind::Pure) {
    entry += "\n```text\n";
    for (const std::string& signature : signatures(type)) entry += signature + "\n";
    entry += "```\n";
  }
  const std::vector<PortRow> ports = portsOf(type);
  if (!ports.empty()) entry += "\n| Port | Name | Notes |\n| --- | --- | --- |\n";
  for (const PortRow& port : ports) {
    const std::string name = port.name.empty() ? "" : concat("`", port.name, "`");
    entry += concat("| ", port.role, " | ", name, " | ", escapeMarkdown(port.notes), " |\n");
  }
  return entry;
}

}  // namespace

std::string overviewText(NodeTypes types) {
  std::string text;
  for (const NodeTypes family : byFamily(types)) {
    std::vector<TableRow> rows;
    for (const NodeType* type : family) {
      const size_t sentenceEnd = type->help.find(". ");
      rows.push_back(
          {type->name, type->help.substr(0, sentenceEnd != std::string::npos ? sentenceEnd + 1 : sentenceEnd)});
    }
    text += concat(family.front()->family, "\n", textTable(rows, "ll"), "\n");
  }
  return text + "'etho nodes TYPE' shows the ports of one.\n";
}

std::string referenceText(const NodeType& type) {
  std::string text = concat(type.name, " (", kindName(type), " node)\n", wrap(printable(type.help), kTextWidth));
  if (type.kind == NodeKind::Pure) {
    text += "\n";
    for (const std::string& signature : signatures(type)) text += concat("  ", signature, "\n");
  }
  std::vector<TableRow> rows;
  for (const PortRow& port : portsOf(type)) {
    TableRow row = {port.role, port.name.empty() ? "..." : port.name, ""};
    for (std::istringstream notes(wrap(printable(port.notes), kNotesWidth)); std::getline(notes, row.back());)
      rows.push_back(std::exchange(row, {"", "", ""}));
  }
  return rows.empty() ? text : concat(text, "\n", textTable(rows, "lll"));
}

std::string referenceMarkdown(NodeTypes types) {
  std::string index = "| Family | Nodes |\n| --- | --- |\n";
  std::string entries;
  for (const NodeTypes family : byFamily(types)) {
    const std::string heading = escapeMarkdown(family.front()->family);
    entries += concat("\n## ", heading, "\n");
    std::string links;
    for (const NodeType* type : family) {
      links += concat(links.empty() ? "[" : ", [", escapeMarkdown(type->name), "](#", anchorOf(*type), ")");
      entries += markdownEntry(*type);
    }
    index += concat("| ", heading, " | ", links, " |\n");
  }
  return concat(kPreface, index, entries);
}

}  // namespace etho::cli
