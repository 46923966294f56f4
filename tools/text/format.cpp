#include "tools/text/format.hpp"

#include <algorithm>

#include "schema/json.hpp"
#include "schema/text.hpp"

namespace etho::tools {
namespace {

constexpr int64_t kColumns = 120;
constexpr int64_t kIndent = 2;

// What a value is to the language, as far as the layout cares.
enum class Role : uint8_t { Other, File, Behavior, Behaviors, Steps, Step, Editor, Positions, Spaced };

Role roleOf(const SourceValue& item, Role parent) {
  const std::string& name = item.name();
  switch (parent) {
    case Role::File:
      if (name == "editor") return Role::Editor;
      if (name == "steps") return Role::Steps;
      [[fallthrough]];
    case Role::Behavior:  // Or a function.
      if (name == "nodes" && item.isObject()) return Role::Spaced;
      return name == "uses" || name == "functions" ? Role::Behaviors : Role::Other;
    case Role::Behaviors: return Role::Behavior;
    case Role::Steps: return Role::Step;
    case Role::Step: return name == "reload" ? Role::Behaviors : Role::Other;
    case Role::Editor: return name == "positions" ? Role::Positions : Role::Other;
    case Role::Positions: return item.isObject() ? Role::Spaced : Role::Other;
    default: return Role::Other;
  }
}

bool isContainer(const SourceValue& value) { return value.isArray() || value.isObject(); }
int64_t widthOf(const Token& token) { return static_cast<int64_t>(countCodePoints(token.written)); }
int64_t widthOfKey(const SourceValue& item) { return item.key.written.empty() ? 0 : widthOf(item.key) + 2; }

// What is left of `room` with the value on one line; negative if it cannot be. It looks no further than the room goes.
int64_t roomAfter(const SourceValue& value, Role role, int64_t room) {
  if (!isContainer(value)) return room - widthOf(value.token);
  if (value.items.empty()) return room - 2;
  if (role == Role::File || role == Role::Spaced) return -1;
  for (const SourceValue& item : value.items) {
    if (room < 0 || (item.afterBlankLine && &item != value.items.data())) return -1;
    room = roomAfter(item, roleOf(item, role), room - 2 - widthOfKey(item));
  }
  return room;
}

void writeKey(const SourceValue& item, std::string& out) {
  if (!item.key.written.empty()) out.append(item.key.written).append(": ");
}

void writeFlat(const SourceValue& value, std::string& out) {
  if (!isContainer(value)) {
    out += value.token.written;
    return;
  }
  out += value.isArray() ? '[' : '{';
  for (const SourceValue& item : value.items) {
    if (&item != value.items.data()) out += ", ";
    writeKey(item, out);
    writeFlat(item, out);
  }
  out += value.isArray() ? ']' : '}';
}

class Layout {
 public:
  explicit Layout(const SourceTree& tree) : lineEnd_(tree.hasCarriageReturns ? "\r\n" : "\n") {
    if (tree.hasByteOrderMark) out_ = "\xEF\xBB\xBF";
    write(tree.root, Role::File, 0, kColumns);
    out_ += lineEnd_;
  }

  std::string take() { return std::move(out_); }

 private:
  void newLine(int64_t indent) { out_.append(lineEnd_).append(indent, ' '); }

  void write(const SourceValue& value, Role role, int64_t indent, int64_t room) {
    if (out_.size() > kLargestFile) return;
    if (value.items.empty() || roomAfter(value, role, room) >= 0) return writeFlat(value, out_);
    const auto fills = [](const SourceValue& item) { return item.kind == SourceValue::Kind::Plain; };
    const bool fillsLines = value.isArray() && std::ranges::all_of(value.items, fills);
    const int64_t inner = indent + kIndent;
    out_ += value.isArray() ? '[' : '{';
    int64_t left = 0;
    for (const SourceValue& item : value.items) {
      if (out_.size() > kLargestFile) return;
      // Git takes changes to adjacent lines for a conflict, so nodes and positions are kept a line apart.
      const bool isApart = &item != value.items.data() && (item.afterBlankLine || role == Role::Spaced);
      if (isApart) out_ += lineEnd_;
      if (fillsLines && !isApart && left >= widthOf(item.token) + 2) {
        out_ += ' ';
        --left;
      } else {
        newLine(inner);
        left = kColumns - inner;
      }
      // There is room for a comma after the last too, so that adding to a list leaves its shape alone.
      writeKey(item, out_);
      write(item, roleOf(item, role), inner, left - widthOfKey(item) - 1);
      if (&item != &value.items.back()) out_ += ',';
      left -= widthOf(item.token) + 1;
    }
    newLine(indent);
    out_ += value.isArray() ? ']' : '}';
  }

  std::string_view lineEnd_;
  std::string out_;
};

}  // namespace

Result<std::string, Diagnostics> format(const SourceTree& tree, const std::string& path) {
  std::string text = Layout(tree).take();
  if (text.size() <= kLargestFile) return text;
  Diagnostic tooLarge;
  tooLarge.file = path;
  tooLarge.message = concat("laid out, this would be larger than the limit of ", kLargestFile >> 20U, " MiB");
  return Failure{Diagnostics{tooLarge}};
}

Result<std::string, Diagnostics> format(const Source& source) {
  const Result<SourceTree, Diagnostics> tree = SourceTree::read(source);
  if (!tree) return Failure{tree.error()};
  return format(*tree, source.path);
}

std::string onOneLine(const SourceValue& value) {
  std::string out;
  writeFlat(value, out);
  return out;
}

}  // namespace etho::tools
