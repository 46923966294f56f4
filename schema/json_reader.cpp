// Builds a JsonFile from nlohmann's SAX events.
#include <algorithm>
#include <cstring>
#include <iterator>
#include <limits>
#include <nlohmann/json.hpp>
#include <utility>

#include "schema/json.hpp"
#include "schema/json_syntax.hpp"
#include "schema/reporter.hpp"
#include "schema/watched_iterator.hpp"

namespace etho {

class JsonBuilder {
 public:
  JsonBuilder(JsonFile& file, Reporter& reporter)
      : file_(file),
        reporter_(reporter),
        text_(file.source_.text),
        position_(text_.data()),
        lastGood_(position_ + byteOrderMarkSize(text_)) {}

  const Json* build() {
    const char* end = text_.data() + text_.size();
    if (!nlohmann::json::sax_parse(WatchedIterator(&position_), WatchedIterator(&end), this)) return nullptr;
    if (position_[-1] == '\0') {  // The parser takes a zero byte for the end.
      reporter_.error({position_ - 1, 1}, "a zero byte after the end of the JSON");
      return nullptr;
    }
    return keep(values_);
  }

  // NOLINTBEGIN(readability-identifier-naming): the parser calls these by name.
  bool null() { return finish(add(Json::Kind::Null)); }
  bool boolean(bool value) { return addInteger(Json::Kind::Bool, value ? 1 : 0); }
  bool number_integer(int64_t value) { return addInteger(Json::Kind::Int, value); }
  bool number_unsigned(uint64_t value) {
    const bool fits = value <= static_cast<uint64_t>(std::numeric_limits<int64_t>::max());
    return fits ? number_integer(static_cast<int64_t>(value)) : number_float(static_cast<double>(value), {});
  }
  bool number_float(double value, const std::string& /*written*/) {
    Json& json = add(Json::Kind::Float);
    json.number_ = value;
    return finish(json);
  }
  bool string(const std::string& value) {
    Json& json = add(Json::Kind::Text);
    const std::string_view text = keepText(json.at_, value);
    json.text_ = text.data();
    json.size_ = static_cast<uint32_t>(text.size());
    json.escaped_ = text.data() != json.at_ + 1;
    return finish(json);
  }
  bool key(const std::string& value) {
    keyAt_ = tokenStart();
    key_ = keepText(keyAt_, value);
    lastGood_ = position_;
    return true;
  }
  static bool binary(const nlohmann::json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(Json::Kind::Object); }
  bool start_array(size_t /*size*/) { return open(Json::Kind::Array); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }
  bool parse_error(size_t /*position*/, const std::string& /*token*/, const std::exception& error) {
    const char* openedAt = open_.empty() ? nullptr : values_[open_.back()].at_;
    reportSyntaxFault({text_, lastGood_, std::max(position_, text_.data() + 1) - 1, openedAt, error.what()}, reporter_);
    return false;
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  const char* tokenStart() const {
    const char* at = lastGood_;
    while (*at <= ' ' || *at == ',' || *at == ':') ++at;
    return at;
  }

  Json& add(Json::Kind kind) {
    Json& json = values_.emplace_back();
    json.kind_ = kind;
    json.at_ = tokenStart();
    json.key_ = std::exchange(key_, {});
    json.keyAt_ = std::exchange(keyAt_, nullptr);
    return json;
  }

  bool addInteger(Json::Kind kind, int64_t value) {
    Json& json = add(kind);
    json.integer_ = value;
    return finish(json);
  }

  bool finish(const Json& json) {
    // The parser has read one byte past a number to find its end.
    lastGood_ = json.isNumber() && !isDigit(position_[-1]) ? position_ - 1 : position_;
    return true;
  }

  std::string_view keepText(const char* quoteAt, const std::string& decoded) {
    const std::string_view written(quoteAt + 1, position_ - quoteAt - 2);
    return written.size() == decoded.size() ? written : file_.unescaped_.emplace_back(decoded);
  }

  const Json* keep(std::span<const Json> values) {
    auto& blocks = file_.blocks_;
    if (blocks.empty() || blocks.back().capacity() - blocks.back().size() < values.size()) {
      blocks.emplace_back().reserve(std::max(values.size(), std::min<size_t>(text_.size() / 8, 2048)));
    }
    return std::to_address(blocks.back().insert(blocks.back().end(), values.begin(), values.end()));
  }

  bool open(Json::Kind kind) {
    const Json& json = add(kind);
    if (open_.size() == kDeepestNesting) {
      reporter_.error(json.location(), concat("the JSON is nested more than ", kDeepestNesting, " deep"));
      return false;
    }
    open_.push_back(values_.size() - 1);
    return finish(json);
  }

  bool close() {
    const size_t first = open_.back() + 1;
    Json& parent = values_[first - 1];
    std::span<Json> items = std::span(values_).subspan(first);
    if (parent.is(Json::Kind::Object)) items = sortMembers(items);
    parent.items_ = keep(items);
    parent.size_ = static_cast<uint32_t>(items.size());
    values_.resize(first);
    open_.pop_back();
    return finish(values_.back());
  }

  std::span<Json> sortMembers(std::span<Json> members) {
    std::sort(members.begin(), members.end(), [](const Json& a, const Json& b) {
      const int order = a.key_.compare(b.key_);
      return order != 0 ? order < 0 : a.at_ < b.at_;
    });
    size_t kept = 0;
    for (const Json& member : members) {
      if (kept > 0 && members[kept - 1].key_ == member.key_) {
        reportRepeated(member);
      } else {
        members[kept++] = member;
      }
    }
    return members.first(kept);
  }

  void reportRepeated(const Json& member) {
    std::string_view node;
    for (size_t level = 0; level < open_.size(); ++level) {
      if (values_[open_[level]].key_ != "nodes") continue;
      node = level + 1 < open_.size() ? values_[open_[level + 1]].key_ : member.key_;
      break;
    }
    const Reporter::Within within(reporter_, {}, node);
    reporter_.error(member.key().location, concat("the key ", quote(member.key_), " is repeated"),
                    "remove or rename one of the two");
  }

  JsonFile& file_;
  Reporter& reporter_;
  std::string_view text_;
  const char* position_;
  const char* lastGood_;
  std::string_view key_;
  const char* keyAt_ = nullptr;
  std::vector<Json> values_;  // Each open container, followed by its items so far.
  std::vector<size_t> open_;
};

JsonFile::JsonFile(Source source, Reporter& reporter) : source_(std::move(source)) {
  reporter.addSource(source_);
  root_ = JsonBuilder(*this, reporter).build();
}

}  // namespace etho
