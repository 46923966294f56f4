// The types that declarations name, and the structs that behaviors declare.
#include <algorithm>
#include "runtime/api/lowering.hpp"
#include "runtime/compile/linker.hpp"
#include "schema/fields.hpp"

namespace etho {

Type Linker::type(const Json* written) {
  if (written == nullptr ||
      !expectKind(*written, Json::Kind::Text, "a type", reporter_, R"(write its name alone, as in "int")"))
    return {};
  const std::string_view text = written->text();

  std::optional<std::string_view> unknown;
  bool reported = false;
  const std::optional<Type> parsed =
      Type::parse(text, [&](std::string_view name, Type::Base base) -> std::optional<Type> {
        const Name part{name, written->locate(name.data() - text.data(), name.size())};
        Type found;
        if (base == Type::Base::Instance) {
          if (behavior(part)) found = Type::instanceOf(name);
        } else if (const std::optional<StructId> id = lookUp(structsByName_, name)) {
          if (sees(structSight_, *id)) {
            found = structType(*id, part.location);
          } else {
            reportUnseen(part, "struct", structSight_, *id);
          }
        } else {
          const auto host =
              std::find_if(hostTypes_.begin(), hostTypes_.end(), [&](Type one) { return one.name() == name; });
          if (host != hostTypes_.end()) return *host;
          unknown = name;
        }
        reported = !found.isValid() && !unknown;
        return found.isValid() ? std::optional(found) : std::nullopt;
      });

  if (parsed ? parsed->nesting() > Type::kDeepest : std::count(text.begin(), text.end(), '<') > Type::kDeepest) {
    reporter_.error(written->location(), concat("lists are nested more than ", Type::kDeepest, " deep"));
    return {};
  }
  if (!parsed && !reported) reportUnknownType(*written, unknown.value_or(text));
  return parsed.value_or(Type());
}

Value Linker::defaultOf(Type type) {
  Value value = Value::defaultOf(type);
  reporter_.spend(value.countParts());
  return value;
}

void Linker::reportUnknownType(const Json& written, std::string_view name) {
  while (searchFurther()) {
  }
  if (!complete_) return;

  Suggestion suggestion(name);
  for (const Type type : kNamedTypes) {
    suggestion.consider(type.name());
    suggestion.consider(type.list().name());
  }
  for (const auto& entry : structsByName_) suggestion.consider(entry.first);

  std::string hint =
      "the types are bool, int, float, text, vec2, vec3, quat, color, instance, instance<B>, list<T>, map<K, V> and "
      "structs";
  if (!suggestion.best().empty()) hint = suggestion.hint();
  if (name.find("map<") != std::string_view::npos)
    hint = "write map<K, V>, where K is int, text, an instance or a host's type";
  if (name.find(':') != std::string_view::npos) hint = kHostHint;
  if (program_.behaviorsByName.contains(name)) hint = concat("a handle to one is an instance<", printable(name), ">");
  reporter_.error(written.location(), concat("unknown type ", quote(name)), hint);
}

// Recurses through the structs that it holds, to a depth that is checked here.
Type Linker::structType(StructId id, Location usedAt) {
  if (structs_[id].type) return *structs_[id].type;
  const RecordDocument& document = *structs_[id].document;
  if (std::exchange(structs_[id].begun, true) || structsBegun_ == Type::kDeepest) {
    reporter_.error(usedAt,
                    concat("the struct ", quote(document.name.text), " holds itself, or structs are nested more than ",
                           Type::kDeepest, " deep"),
                    "keep the parts in a list, and refer to them by index");
    return *(structs_[id].type = Type());
  }

  const BehaviorId user = current_;
  const BehaviorId declarer = structSight_.declarer[id];
  const Reporter::Within within(reporter_, program_.behaviors[declarer].name);
  if (declarer != user) enter(declarer);
  ++structsBegun_;
  const Type type = layOutStruct(document);
  --structsBegun_;
  if (declarer != user) enter(user);
  return *(structs_[id].type = type);
}

Type Linker::layOutStruct(const RecordDocument& document) {
  std::vector<Field> fields;
  int width = 0;
  for (const Json& member : document.members) {
    fields.push_back({std::string(member.key().text), type(&member)});
    width += fields.back().type.width();
  }
  if (std::any_of(fields.begin(), fields.end(), [](const Field& field) { return !field.type.isValid(); })) return {};

  const Name& name = document.name;
  const auto isNamed = [&](Type type) { return type.name() == name.text; };
  if (std::any_of(std::begin(kNamedTypes), std::end(kNamedTypes), isNamed)) {
    reporter_.error(name.location, concat("there is already a type named ", quote(name.text)));
  } else if (width == 0) {
    reporter_.error(name.location, "a struct needs a field");
  } else if (width > Type::kWidest) {
    reporter_.error(
        name.location,
        concat("a struct can hold at most ", Type::kWidest, " values, with those in its structs and vectors"),
        "keep some of them in a list");
  } else {
    return Type::structure(name.text, std::move(fields));
  }
  return {};
}

void Linker::declareStruct(const RecordDocument& document) {
  const StructId id = *lookUp(structsByName_, document.name.text);
  const Type type = structType(id, document.name.location);
  if (structs_[id].document != &document) {
    const Type again = layOutStruct(document);
    if (again == type || !again.isValid() || !type.isValid()) return;
    return reporter_.error(document.name.location,
                           concat("the struct ", quote(document.name.text), " is declared differently in the behavior ",
                                  quote(program_.behaviors[structSight_.declarer[id]].name)),
                           "make the two equal, or declare it once and add that behavior to 'uses'");
  }

  NodeDeclaration maker = declaredNodes_.pure(std::string(document.name.text), "").mark(&NodeType::makesStruct);
  std::vector<Type> inputs;
  for (const Field& field : type.fields()) {
    maker.input(field.name, field.type).byDefault(defaultOf(field.type));
    inputs.push_back(field.type);
  }
  maker.value(inputs, type, [count = static_cast<int>(inputs.size())](Lowering& node) {
    Operands slots;
    for (int input = 0; input < count; ++input) node.readInto(slots, input);
    return slots;
  });
  structs_[id].maker = &declaredNodes_.types().back();
}

const NodeType* Linker::structMaker(std::string_view name) {
  const std::optional<StructId> id = lookUp(structsByName_, name);
  return id && sees(structSight_, *id) ? structs_[*id].maker : nullptr;
}

}  // namespace etho
