// The types of values (section 2 of the language).
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace etho {

struct Field;

// A type made from a name or from other types is kept once, for the life of the process, so types compare by address
// and outlive the library that named them.
class Type {
 public:
  // What is left of a type once all of its list<> are taken off.
  enum class Base : uint8_t {
    Invalid,   // Of something already reported as wrong; it fits anywhere, so that no second error follows.
    Nothing,   // The items of [], which has none.
    Machine,   // The output of State machine; it exists only at load.
    Any,       // In a node's signature: one type, the same wherever it appears.
    AnyMap,    // Likewise one type of map,
    MapKey,    // the type of its keys,
    MapValue,  // and that of its values.
    Bool,
    Int,
    Float,
    Text,
    Vec2,
    Vec3,
    Quat,
    Color,
    Instance,
    Host,
    Struct,
    Map,
  };

  static constexpr int kMostComponents = 4;
  static constexpr int kWidest = 256;
  static constexpr int kDeepest = 128;

  constexpr Type() = default;
  constexpr explicit Type(Base base) : base_(base), width_(componentsOf(base)) {}

  // A host's type, named like "game:entity".
  static Type host(std::string_view name);
  static Type instanceOf(std::string_view behavior);
  static Type map(Type key, Type value);

  // The fields come by name, and are at most kWidest slots together. Their offsets are filled in.
  static Type structure(std::string_view name, std::vector<Field> fields);

  // Gives the struct, the host's type or the instance<> that a name in a type stands for.
  using Finder = std::function<std::optional<Type>(std::string_view name, Base base)>;

  // Without a finder it knows the host types that have been named so far, and no struct or behavior.
  static std::optional<Type> parse(std::string_view name, const Finder& find = {});
  std::string name() const;

  constexpr Base base() const { return base_; }
  constexpr int depth() const { return depth_; }
  constexpr bool is(Base base) const { return base_ == base && !isList(); }
  constexpr bool isValid() const { return base_ != Base::Invalid; }
  constexpr bool isGeneric() const { return base_ >= Base::Any && base_ <= Base::MapValue; }
  constexpr bool isHost() const { return is(Base::Host); }
  constexpr bool isInstance() const { return is(Base::Instance); }
  constexpr bool isStruct() const { return is(Base::Struct); }
  constexpr bool isMap() const { return is(Base::Map); }
  constexpr bool isList() const { return depth_ > 0; }
  constexpr bool canBeKey() const { return is(Base::Int) || is(Base::Text) || isInstance() || isHost(); }

  // Made of floats: quaternions and colours too.
  constexpr bool isVector() const { return base_ >= Base::Vec2 && base_ <= Base::Color && !isList(); }

  // The names of a vector's components, a letter each.
  constexpr std::string_view components() const {
    return std::string_view(base_ == Base::Color ? "rgba" : "xyzw").substr(0, isVector() ? width_ : 0);
  }

  constexpr Type withDepth(int depth) const {
    Type type = *this;
    type.depth_ = static_cast<uint8_t>(depth);
    return type;
  }
  constexpr Type innermost() const { return withDepth(0); }
  constexpr Type list() const { return withDepth(depth_ + 1); }
  constexpr Type item() const { return withDepth(depth_ - 1); }

  // The same type with plain `instance` for an instance<>.
  constexpr Type untyped() const { return base_ == Base::Instance ? Type(base_).withDepth(depth_) : *this; }

  // The behavior of an instance<>; empty for any other type.
  std::string_view behavior() const;

  // Of a struct. A map has "key" and "value", as they lie in each of its entries.
  std::span<const Field> fields() const;
  Type key() const;
  Type value() const;

  // How deep lists, maps and structs go in it.
  int nesting() const;

  // Whether a value is a reference to an object on the heap.
  constexpr bool isReference() const { return isList() || base_ == Base::Text || base_ == Base::Map; }

  // How many slots a value takes. A struct's fields lie in a row.
  constexpr int width() const { return isList() ? 1 : width_; }

  // Which of those slots are references.
  std::span<const uint16_t> references() const {
    static constexpr uint16_t kFirst = 0;
    return isStruct() ? referencesInFields() : std::span(&kFirst, isReference() ? 1 : 0);
  }
  std::span<const uint16_t> referencesInFields() const;

  constexpr bool operator==(const Type& other) const {
    return base_ == other.base_ && depth_ == other.depth_ && (base_ < Base::Instance || shape_ == other.shape_);
  }

 private:
  struct Shape;

  static constexpr uint16_t componentsOf(Base base) {
    if (base == Base::Quat || base == Base::Color) return 4;
    if (base == Base::Vec2) return 2;
    return base == Base::Vec3 ? 3 : 1;
  }

  static std::optional<Type> intern(Base base, std::string_view name, std::vector<Field> fields, bool add = true);

  const Shape* shape_ = nullptr;
  Base base_ = Base::Invalid;
  uint8_t depth_ = 0;
  uint16_t width_ = 1;
};

struct Field {
  std::string name;
  Type type;
  uint16_t offset = 0;  // Of its first slot.
};

struct Type::Shape {
  std::string name;
  std::vector<Field> fields;
  std::vector<uint16_t> references;
  uint16_t width = 0;
  int nesting = 0;
};

inline std::span<const Field> Type::fields() const {
  return shape_ != nullptr && !isList() ? std::span(shape_->fields) : std::span<const Field>();
}
inline Type Type::key() const { return shape_->fields[0].type; }
inline Type Type::value() const { return shape_->fields[1].type; }
inline std::span<const uint16_t> Type::referencesInFields() const { return shape_->references; }

inline constexpr Type kAny{Type::Base::Any};
inline constexpr Type kAnyMap{Type::Base::AnyMap};
inline constexpr Type kMapKey{Type::Base::MapKey};
inline constexpr Type kMapValue{Type::Base::MapValue};
inline constexpr Type kBool{Type::Base::Bool};
inline constexpr Type kInt{Type::Base::Int};
inline constexpr Type kFloat{Type::Base::Float};
inline constexpr Type kText{Type::Base::Text};
inline constexpr Type kVec2{Type::Base::Vec2};
inline constexpr Type kVec3{Type::Base::Vec3};
inline constexpr Type kQuat{Type::Base::Quat};
inline constexpr Type kColor{Type::Base::Color};
inline constexpr Type kInstance{Type::Base::Instance};
inline constexpr Type kMachine{Type::Base::Machine};
inline constexpr Type kEmptyList = Type(Type::Base::Nothing).list();

// The types that a file names with one word of the language.
inline constexpr Type kNamedTypes[] = {kBool, kInt, kFloat, kText, kVec2, kVec3, kQuat, kColor, kInstance};

// A field of a struct, or a component of a vector.
std::optional<Field> findField(Type type, std::string_view name);

// "an int", "a list<text>": for messages.
std::string withArticle(Type type);

}  // namespace etho
