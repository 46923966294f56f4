#include "schema/reporter.hpp"

#include <algorithm>
#include <utility>

#include "schema/json.hpp"

namespace etho {
namespace {

// Both bounds keep the cost of a file full of mistakes in proportion to its size.
constexpr size_t kMostErrors = 10000;
constexpr size_t kMostSuggestions = 100;

constexpr size_t kExcerptReach = 100;

// Walks through a source once, stopping at each place in turn.
class LineCursor {
 public:
  explicit LineCursor(std::string_view text) : text_(text), offset_(byteOrderMarkSize(text)), lineStart_(offset_) {}

  void describe(Location location, Diagnostic& diagnostic) {
    advanceTo(location.at - text_.data());
    const std::string_view rest = text_.substr(offset_);
    diagnostic.line = line_;
    diagnostic.column = column_;
    const size_t length = location.length != 0 ? location.length : tokenLength(rest);
    diagnostic.length = std::max(1, static_cast<int>(countCodePoints(rest.substr(0, length))));

    const size_t begin = wholeCodePoint(offset_ - std::min(offset_ - lineStart_, kExcerptReach));
    const size_t lineRest = rest.substr(0, kExcerptReach).find_first_of("\r\n");
    const size_t end = wholeCodePoint(offset_ + std::min({lineRest, rest.size(), kExcerptReach}));
    const bool clipped = lineRest == std::string_view::npos && end < text_.size();
    const std::string before = (begin > lineStart_ ? "..." : "") + printable(text_.substr(begin, offset_ - begin));
    const std::string after = end > offset_ ? printable(text_.substr(offset_, end - offset_)) : "";
    diagnostic.excerpt = concat(before, after, clipped ? "..." : "");
    diagnostic.excerptColumn = static_cast<int>(countCodePoints(before)) + 1;
  }

 private:
  void advanceTo(size_t offset) {
    for (; offset_ < offset; ++offset_) {
      const char c = text_[offset_];
      if (c == '\n' || (c == '\r' && text_.substr(offset_ + 1, 1) != "\n")) {
        ++line_;
        column_ = 1;
        lineStart_ = offset_ + 1;
      } else if (startsCodePoint(c)) {
        ++column_;
      }
    }
  }

  size_t wholeCodePoint(size_t offset) const {
    for (int i = 0; i < 3 && offset > lineStart_ && offset < text_.size() && !startsCodePoint(text_[offset]); ++i) {
      --offset;
    }
    return offset;
  }

  std::string_view text_;
  size_t offset_;
  size_t lineStart_;
  int line_ = 1;
  int column_ = 1;
};

}  // namespace

Reporter::Within::Within(Reporter& reporter, std::string_view behavior, std::string_view node)
    : reporter_(reporter),
      behavior_(std::exchange(reporter.behavior_, behavior)),
      node_(std::exchange(reporter.node_, node)) {}

Reporter::Within::~Within() {
  reporter_.behavior_ = behavior_;
  reporter_.node_ = node_;
}

void Reporter::error(Location location, std::string message, std::string hint) {
  if (++count_ > kMostErrors) return;
  Diagnostic diagnostic;
  diagnostic.behavior = behavior_;
  diagnostic.node = nodeName(function_, node_);
  diagnostic.message = std::move(message);
  diagnostic.hint = std::move(hint);
  entries_.push_back({location, std::move(diagnostic)});
}

void Reporter::fileError(std::string path, std::string message) {
  error({}, std::move(message));
  if (count_ <= kMostErrors) entries_.back().diagnostic.file = std::move(path);
}

void Reporter::warning(Warning kind, Location location, std::string message, std::string hint) {
  error(location, std::move(message), std::move(hint));
  if (count_ <= kMostErrors) entries_.back().diagnostic.warning = kWarningCodes[static_cast<size_t>(kind)];
}

void Reporter::overspend() {
  error({},
        concat("these files come to more than ", kFreeParts, " values and instructions, and ", kPartsPerByte,
               " for each of their bytes"),
        "use smaller structs, or call large shared functions from fewer behaviors");
  if (count_ <= kMostErrors && !sources_.empty()) entries_.back().diagnostic.file = sources_.front()->path;
  throw Overspent();
}

void Reporter::withinBudget(const std::function<void()>& load) {
  try {
    partsLeft_ = std::max(partsLeft_, kFreeParts);
    load();
  } catch (const Overspent&) {
    return;  // It has been reported.
  }
}

std::string Reporter::unknown(const Name& name, std::string message, const std::function<void(Suggestion&)>& offer) {
  Suggestion suggestion(name.text);
  if (count_ < kMostSuggestions) offer(suggestion);
  error(name.location, std::move(message), suggestion.hint());
  return suggestion.best();
}

Diagnostics Reporter::diagnostics() const {
  std::vector<Entry> sorted = entries_;
  const auto address = [](const Entry& entry) { return entry.location.at; };
  const auto firstFrom = [&](const char* at) {
    return std::partition_point(sorted.begin(), sorted.end(),
                                [&](const Entry& entry) { return std::less<>()(address(entry), at); });
  };
  std::stable_sort(sorted.begin(), sorted.end(),
                   [&](const Entry& a, const Entry& b) { return std::less<>()(address(a), address(b)); });

  Diagnostics out;
  for (const Entry& entry : sorted) {
    if (entry.location.at == nullptr) out.push_back(entry.diagnostic);
  }
  for (const Source* source : sources_) {
    LineCursor cursor(source->text);
    const auto end = firstFrom(source->text.data() + source->text.size() + 1);
    for (auto entry = firstFrom(source->text.data()); entry != end; ++entry) {
      out.push_back(entry->diagnostic);
      out.back().file = source->path;
      cursor.describe(entry->location, out.back());
    }
  }
  if (count_ > kMostErrors) {
    Diagnostic rest;
    rest.file = out.back().file;
    rest.warning = out.back().warning;
    rest.message =
        concat(count_ - kMostErrors, " more ", rest.warning.empty() ? "errors" : "warnings", " are not shown");
    out.push_back(std::move(rest));
  }
  return out;
}

}  // namespace etho
