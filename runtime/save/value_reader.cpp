#include "runtime/save/value_reader.hpp"
#include "runtime/value/map.hpp"

namespace etho {
namespace {

// Instances mostly share their short texts, and would otherwise take more memory after a load than before it.
constexpr size_t kMostTextsShared = 4096;

std::optional<std::string_view> inside(std::string_view word, std::string_view name) {
  if (!name.starts_with(word) || !name.ends_with('>')) return std::nullopt;
  return name.substr(word.size(), name.size() - word.size() - 1);
}

}  // namespace

ValueReader::ValueReader(Restoring& restoring)
    : restoring_(restoring), heap_(restoring.store.heap), shared_(restoring.root["shared"]) {
  for (const Part structure : restoring.root["structs"].items())
    structs_.emplace(structure["name"].text(), structure["fields"]);
}

const Conversion* ValueReader::conversion(std::string_view saved, Type type) {
  const auto [entry, isNew] = planned_.try_emplace({saved, type.name()});
  if (!isNew) return entry->second;
  Conversion planned;
  planned.type = type;
  if (plan(saved, planned)) entry->second = &conversions_.emplace_back(std::move(planned));
  return entry->second;
}

bool ValueReader::plan(std::string_view saved, Conversion& planned) {
  const Type type = planned.type;
  if (type.isList()) {
    const std::optional<std::string_view> item = inside("list<", saved);
    return item && (planned.item = conversion(*item, type.item())) != nullptr;
  }
  if (type.isMap()) {
    const std::string_view both = inside("map<", saved).value_or("");
    const size_t comma = both.find(", ");
    if (comma == std::string_view::npos) return false;
    planned.fields = {{0, conversion(both.substr(0, comma), type.key())},
                      {1, conversion(both.substr(comma + 2), type.value())}};
    planned.savedFields = 2;
    return planned.fields[0].conversion != nullptr && planned.fields[1].conversion != nullptr;
  }
  if (type.isStruct()) {
    const std::optional<Part> fields = lookUp(structs_, saved);
    if (fields) planStruct(*fields, planned);
    return fields.has_value();
  }
  if (const std::optional<std::string_view> behavior = inside("instance<", saved); behavior && type.isInstance())
    return type == kInstance || renamed(restoring_.program, Rename::Kind::Behavior, "", *behavior) == type.behavior();
  return saved == type.name() || (type == kFloat && saved == "int");
}

void ValueReader::planStruct(Part savedFields, Conversion& planned) {
  const std::string name = planned.type.name();
  const std::span<const Field> fields = planned.type.fields();
  planned.fields.resize(fields.size());
  restoring_.spend(fields.size() * (1 + savedFields.size()));
  for (const Part saved : savedFields.items()) {
    const std::string_view now = renamed(restoring_.program, Rename::Kind::Field, name, saved["name"].text());
    const auto field = std::find_if(fields.begin(), fields.end(), [&](const Field& one) { return one.name == now; });
    const bool isThere = field != fields.end() && planned.fields[field - fields.begin()].conversion == nullptr;
    if (const Conversion* found = isThere ? conversion(saved["type"].text(), field->type) : nullptr) {
      planned.fields[field - fields.begin()] = {planned.savedFields, found};
    } else {
      planned.losses.push_back(&restoring_.findings.loss(
          concat(name, ".", saved["name"].text()),
          isThere
              ? concat("the field was of type ", quote(saved["type"].text()), ", and is now ", withArticle(field->type))
              : "the field is gone"));
    }
    ++planned.savedFields;
  }
}

void ValueReader::read(const Conversion& conversion, Part part, Slot* slots) {
  const Type type = conversion.type;
  if (type.isReference()) return readReference(conversion, part, *slots);
  if (type.isStruct()) return readFields(conversion, part, slots);
  if (type.isVector()) {
    part.expectSize(type.width());
    for (int i = 0; i < type.width(); ++i) slots[i] = toSlot(part.item(i).real()) ^ componentMask(type, i);
  } else if (type.isInstance()) {
    *slots = toSlot(restoring_.instance(part));
  } else if (type == kFloat) {
    *slots = toSlot(part.real());
  } else {
    *slots = type == kBool ? toSlot(part.boolean()) : toSlot(part.integer());
  }
}

void ValueReader::readFields(const Conversion& conversion, Part part, Slot* slots) {
  part.expectSize(conversion.savedFields);
  for (uint64_t* loss : conversion.losses) ++*loss;
  for (size_t i = 0; i < conversion.fields.size(); ++i) {
    const auto& [index, ofField] = conversion.fields[i];
    if (ofField != nullptr) read(*ofField, part.item(index), slots + conversion.type.fields()[i].offset);
  }
}

Part ValueReader::follow(Part part) const {
  const std::optional<Part> index = part.find("shared");
  return index ? shared_.item(index->index(shared_.size())) : part;
}

void ValueReader::readReference(const Conversion& conversion, Part part, Slot& slot) {
  const auto share = [&](auto& known, const auto& key) {
    const auto [entry, isNew] = known.try_emplace(key);
    if (isNew) readContents(conversion, follow(part), entry->second);
    slot = Heap::retain(entry->second);
  };
  if (const std::optional<Part> index = part.find("shared"))
    return share(sharedValues_, std::pair(&conversion, index->index(shared_.size())));
  if (conversion.type == kText && !part.find("bytes") &&
      (texts_.size() < kMostTextsShared || texts_.contains(part.text())))
    return share(texts_, part.text());

  const auto [entry, isNew] = lastValues_.try_emplace(&conversion, part, 0);
  auto& [lastPart, last] = entry->second;
  if (isNew || !part.isSameAs(lastPart)) {
    heap_.release(std::exchange(last, 0));
    readContents(conversion, lastPart = part, last);
  }
  slot = Heap::retain(last);
}

void ValueReader::readContents(const Conversion& conversion, Part part, Slot& slot) {
  const Type type = conversion.type;
  if (type == kText) return heap_.append(slot, part.bytes());
  const size_t size = part.size();
  restoring_.spend(size * (type.isMap() ? type.value() : type.item()).width());
  if (type.isMap()) {
    std::vector<Slot> entry;
    for (size_t i = 0; i < size; ++i) {
      entry.assign(map::entryWidth(type), 0);
      readFields(conversion, part.item(i), entry.data());
      Slot* value = map::insert(heap_, slot, type, entry[0]);
      heap_.release(type.key(), entry.data());
      heap_.release(type.value(), value);  // Instances whose behavior is gone are all one key.
      std::copy_n(&entry[1], type.value().width(), value);
    }
  } else if (size > 0) {
    Object& list = heap_.edit(slot, type, size);
    const size_t width = type.item().width();
    std::fill_n(list.slots(), size * width, 0);
    for (; list.size < size; ++list.size)
      read(*conversion.item, part.item(list.size), list.slots() + list.size * width);
  }
}

void ValueReader::finish() {
  for (const auto& entry : std::exchange(sharedValues_, {})) heap_.release(entry.second);
  for (const auto& entry : std::exchange(texts_, {})) heap_.release(entry.second);
  for (const auto& entry : std::exchange(lastValues_, {})) heap_.release(entry.second.second);
}

}  // namespace etho
