#include "runtime/save/document.hpp"
#include <utf8.h>
#include <charconv>
#include <deque>
#include <map>
#include <nlohmann/json.hpp>
#include "runtime/save/digest.hpp"
#include "runtime/value/text_form.hpp"
#include "schema/text.hpp"
#include "schema/watched_iterator.hpp"

namespace etho {
namespace {

using Item = nlohmann::json;

// A map is two levels, and types nest Type::kDeepest deep.
constexpr size_t kDeepest = 2 * Type::kDeepest + 16;

constexpr uint64_t kFreeWeight = uint64_t{64} << 20U;
constexpr uint64_t kWeightPerByteOfMemory = 8;

[[noreturn]] void refuse(std::string message, std::string hint = {}) {
  throw Fault(ErrorCode::BadSave, std::move(message), std::move(hint));
}

// The same for JSON and CBOR, and however a tool has laid the file out. It recurses kDeepest deep at most.
void digestTree(const Item& value, Digest& digest) {
  if (value.is_number()) {
    const double number = value.get<double>();
    // Not by a cast to an int and back, through which GCC 12 on aarch64 keeps the sign of -0.
    const bool isWhole =
        std::abs(number) < 0x1p53 && std::trunc(number) == number && (number != 0 || !std::signbit(number));
    digest.add(value.is_number_float() && !isWhole ? 'f' : 'i');
    digest.add(value.is_number_float() && !isWhole ? std::bit_cast<uint64_t>(number)
                                                   : static_cast<uint64_t>(value.get<int64_t>()));
  } else if (value.is_string()) {
    digest.add('t');
    digest.addText(value.get_ref<const std::string&>());
  } else if (value.is_structured()) {
    digest.add(value.size() << 8U | (value.is_object() ? '{' : '['));
    for (auto item = value.begin(); item != value.end(); ++item) {
      if (value.is_object()) digest.addText(item.key());
      digestTree(*item, digest);
    }
  } else {
    digest.add(value.is_null() ? 'n' : 'b');
    digest.add(value.is_boolean() && value.get<bool>() ? 1 : 0);
  }
}

std::string checksumOf(const Item& root) {
  Digest digest;
  digestTree(root, digest);
  std::array<char, 16> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), digest.value(), 16).ptr};
}

std::optional<std::string> pathTo(const Item* wanted, const Item& value) {
  if (&value == wanted) return "";
  size_t index = 0;
  for (auto item = value.begin(); value.is_structured() && item != value.end(); ++item, ++index) {
    if (const auto rest = pathTo(wanted, *item))
      return concat(value.is_object() ? "." + printable(item.key().substr(0, 64)) : concat("[", index, "]"), *rest);
  }
  return std::nullopt;
}

// Unlike ==, it tells 0.0 from -0.0.
bool areSame(const Item& a, const Item& b) {
  if (a.is_array() && b.is_array()) return std::equal(a.begin(), a.end(), b.begin(), b.end(), areSame);
  return a == b && (!a.is_number() || std::signbit(a.get<double>()) == std::signbit(b.get<double>()));
}

}  // namespace

bool Part::isNull() const { return json_->is_null(); }

bool Part::boolean() const {
  if (!json_->is_boolean()) fail("expected true or false");
  return json_->get<bool>();
}

bool Part::isAboveZero() const { return json_->is_boolean() ? boolean() : integer() > 0; }

int64_t Part::integer(int64_t least, int64_t most) const {
  if (!json_->is_number_integer()) fail("expected a whole number");
  const auto value = json_->get<int64_t>();
  if (value < least || value > most) fail(concat("expected a number from ", least, " to ", most, ", not ", value));
  return value;
}

double Part::real() const {
  if (json_->is_number()) return json_->get<double>();
  using Float = std::numeric_limits<double>;
  for (const double value : {Float::quiet_NaN(), Float::infinity(), -Float::infinity()}) {
    if (json_->is_string() && text() == floatText(value)) return value;
  }
  fail("expected a number");
}

std::string_view Part::text() const {
  if (!json_->is_string()) fail("expected a text");
  return json_->get_ref<const std::string&>();
}

std::string Part::bytes() const {
  if (!json_->is_object()) return std::string(text());
  std::string all;
  for (const Part byte : (*this)["bytes"].items()) all += static_cast<char>(byte.integer(0, UINT8_MAX));
  return all;
}

size_t Part::size() const {
  if (!json_->is_array()) fail("expected a list");
  return json_->size();
}

void Part::expectSize(size_t size) const {
  if (this->size() != size) fail(concat("expected ", size, " items, not ", this->size()));
}

Part Part::item(size_t index) const {
  if (index >= size()) fail("the list is too short");
  return Part((*json_)[index]);
}

std::vector<Part> Part::items() const {
  std::vector<Part> all;
  all.reserve(size());
  for (const Item& item : *json_) all.emplace_back(item);
  return all;
}

std::optional<Part> Part::find(std::string_view key) const {
  const auto found = json_->find(key);
  return found != json_->end() ? std::optional(Part(*found)) : std::nullopt;
}

Part Part::operator[](std::string_view key) const {
  if (const std::optional<Part> found = find(key)) return *found;
  fail(concat("expected an object with the key ", quote(key)));
}

bool Part::isSameAs(Part other) const { return areSame(*json_, *other.json_); }

// Is built by a parser, as its SAX handler, or from a world.
class Document::Tree {
 public:
  explicit Tree(const Limits& limits)
      : mostWeight_(kFreeWeight + kWeightPerByteOfMemory * std::min<uint64_t>(limits.memory, uint64_t{1} << 56U)) {}

  void parse(std::string_view bytes) {
    constexpr unsigned kCborMap = 5;
    const bool isCbor = !bytes.empty() && static_cast<uint8_t>(bytes[0]) >> 5U == kCborMap;
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
      refuse("the save is in UTF-16", "store it as UTF-8");
    position_ = start_ = bytes.data();
    end_ = start_ + bytes.size();
    guardsCbor_ = isCbor;
    Item::sax_parse(WatchedIterator(&position_), WatchedIterator(&end_), this,
                    isCbor ? Item::input_format_t::cbor : Item::input_format_t::json);
    guardsCbor_ = false;
  }

  // NOLINTBEGIN(readability-identifier-naming): the parser calls these by name.
  bool null() { return add(nullptr); }
  bool boolean(bool value) { return add(value); }
  bool number_integer(int64_t value) { return add(value); }
  bool number_unsigned(uint64_t value) {
    return value > INT64_MAX ? add(static_cast<double>(value)) : add(static_cast<int64_t>(value));
  }
  bool number_float(double value, const std::string& /*written*/) { return add(value); }
  bool string(std::string value) {
    weigh(kWeightOfBlock + value.size());
    return add(std::move(value));
  }
  bool binary(const Item::binary_t& /*value*/) { refuseAt(); }
  bool start_object(size_t /*size*/) { return open(Item::object()); }
  bool start_array(size_t /*size*/) { return open(Item::array()); }
  bool key(std::string name) {
    key_ = std::move(name);
    return weigh(2 * kWeightOfBlock + key_.size());
  }
  bool end_object() { return end_array(); }
  bool end_array() {
    open_.pop_back();
    return weigh(0);
  }
  bool parse_error(size_t position, const std::string& /*token*/, const std::exception& /*error*/) {
    if (position > static_cast<size_t>(end_ - start_))
      refuse(start_ == end_ ? "the save is empty" : "the save is cut short");
    refuseAt();
  }
  // NOLINTEND(readability-identifier-naming)

  bool isWhole() const { return open_.empty(); }
  void reserve(size_t size) { open_.back()->get_ref<Item::array_t&>().reserve(size); }

  void beginShared() {
    aside_.emplace_back(Item::array(), std::move(key_), weight);
    open_.push_back(&std::get<Item>(aside_.back()));
  }

  uint64_t endShared() {
    auto& [holder, key, weightBefore] = aside_.back();
    std::string bytes;
    Item::to_cbor(holder, bytes);
    const auto [entry, isNew] = sharedByBytes_.try_emplace(std::move(bytes), shared.size());
    if (isNew) {
      shared.push_back(std::move(holder[0]));
    } else {
      weight = weightBefore;
    }
    key_ = std::move(key);
    open_.pop_back();
    aside_.pop_back();
    return entry->second;
  }

  Item root;
  Item::array_t shared;
  uint64_t weight = 0;

 private:
  static constexpr uint64_t kWeightOfBlock = 48;

  [[noreturn]] void refuseAt() const {
    refuse(root.is_object() ? concat("the save is damaged at byte ", position_ - start_) : "this is no save of Etho's");
  }

  // Follows each of the parser's calls. It would read a CBOR string that comes in pieces by recursion, without limit.
  bool weigh(uint64_t bytes) {
    if (guardsCbor_ && position_ != end_ && (*position_ == 0x5F || *position_ == 0x7F)) refuseAt();
    if ((weight += bytes) <= mostWeight_) return true;
    throw Fault(ErrorCode::OutOfMemory,
                concat("the save is too large: it would take over ", mostWeight_ >> 20U, " MiB to work on"),
                "raise the limit 'memory'");
  }

  Item& place(Item value) {
    weigh(sizeof(Item));
    if (open_.empty()) return root = std::move(value);
    return open_.back()->is_array() ? open_.back()->emplace_back(std::move(value))
                                    : (*open_.back())[std::move(key_)] = std::move(value);
  }

  bool add(Item value) {
    place(std::move(value));
    return true;
  }

  bool open(Item container) {
    if (start_ != nullptr && open_.size() == kDeepest) refuseAt();
    open_.push_back(&place(std::move(container)));
    return weigh(kWeightOfBlock);
  }

  uint64_t mostWeight_;
  std::vector<Item*> open_;
  std::string key_;
  std::deque<std::tuple<Item, std::string, uint64_t>> aside_;
  std::map<std::string, uint64_t> sharedByBytes_;
  const char* start_ = nullptr;
  const char* position_ = nullptr;
  const char* end_ = nullptr;
  bool guardsCbor_ = false;
};

Document::Document(const Limits& limits) : tree_(std::make_unique<Tree>(limits)) {}
Document::~Document() = default;

void Document::decode(std::string_view bytes) try {
  tree_->parse(bytes);
  if (!root().find("etho_save")) refuse("this is no save of Etho's");
  if (const int64_t version = root()["etho_save"].integer(1); version > kSaveVersion) {
    throw Fault(ErrorCode::SaveTooNew,
                concat("the save is of format ", version, ", and this version of Etho reads up to ", kSaveVersion),
                "it needs a newer Etho");
  }
  if (root()["checksum"].isNull()) return;
  const Item checksum = std::exchange(tree_->root["checksum"], nullptr);
  if (checksum != checksumOf(tree_->root))
    refuse("the save is damaged: it does not match its checksum",
           R"(if it was changed on purpose, write "checksum": null)");
} catch (const BadPart& bad) {
  throw faultOf(bad);
}

bool Document::isSave(std::string_view bytes) {
  try {
    tree_->parse(bytes);
  } catch (const Fault& fault) {
    if (fault.code == ErrorCode::OutOfMemory && !tree_->root.contains("etho_save")) throw;
  }
  return tree_->root.contains("etho_save");
}

std::string Document::encode(SaveFormat format) {
  Item& root = tree_->root;
  root["etho_save"] = kSaveVersion;
  root["checksum"] = nullptr;
  root["checksum"] = checksumOf(root);
  if (format == SaveFormat::Json) return root.dump() + "\n";
  std::string bytes;
  Item::to_cbor(root, bytes);
  return bytes;
}

Part Document::root() const { return Part(tree_->root); }
uint64_t Document::weight() const { return tree_->weight; }

Fault Document::faultOf(const BadPart& bad) const {
  const std::string path = pathTo(bad.at, tree_->root).value_or("");
  return {ErrorCode::BadSave,
          concat("the save is damaged", path.empty() ? "" : " at " + path.substr(1), ": ", bad.message)};
}

void Document::null() { tree_->null(); }
void Document::boolean(bool value) { tree_->boolean(value); }
void Document::integer(int64_t value) { tree_->number_integer(value); }

void Document::real(double value) {
  if (!std::isfinite(value)) return text(floatText(value));
  tree_->number_float(value, {});
}

void Document::text(std::string_view value) {
  if (utf8::is_valid(value.begin(), value.end())) {
    tree_->string(std::string(value));
    return;
  }
  beginObject();
  key("bytes");
  beginList(value.size());
  for (const char byte : value) integer(static_cast<uint8_t>(byte));
  end();
  end();
}

void Document::beginList(size_t size) {
  tree_->start_array(size);
  tree_->reserve(size);
}

void Document::beginObject() { tree_->start_object(0); }
void Document::key(std::string_view name) { tree_->key(std::string(name)); }

void Document::end() {
  tree_->end_array();
  if (tree_->isWhole()) tree_->root["shared"] = std::move(tree_->shared);
}

void Document::beginShared() { tree_->beginShared(); }
uint64_t Document::endShared() { return tree_->endShared(); }

}  // namespace etho
