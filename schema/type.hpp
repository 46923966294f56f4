// The types of values (section 2 of the language).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace etho {

class Type {
 public:
  // What is left of a type once all of its list<> are taken off.
  enum class Base : uint16_t {
    Invalid,  // Of something already reported as wrong; it fits anywhere, so that no second error follows.
    Nothing,  // The items of [], which has none.
    Machine,  // The output of State machine; it exists only at load.
    Any,      // In a node's signature: one type, the same wherever it appears.
    Bool,
    Int,
    Float,
    Text,
    Vec2,
    Vec3,
    Instance,
    FirstHost,  // A host's own types follow.
  };

  static constexpr int kWidest = 3;
  static constexpr int kDeepest = 128;

  constexpr Type() = default;
  constexpr explicit Type(Base base, int depth = 0) : base_(base), depth_(static_cast<uint8_t>(depth)) {}

  // A host's type, named like "game:entity". One name gives one type throughout the process.
  static Type host(std::string_view name);

  // Knows the host types that have been named so far.
  static std::optional<Type> parse(std::string_view name);
  std::string name() const;

  constexpr Base base() const { return base_; }
  constexpr int depth() const { return depth_; }
  constexpr bool isValid() const { return base_ != Base::Invalid; }
  constexpr bool isHost() const { return base_ >= Base::FirstHost && !isList(); }
  constexpr Type innermost() const { return Type(base_); }
  constexpr bool isList() const { return depth_ > 0; }
  constexpr bool isVector() const { return width() > 1; }
  constexpr Type list() const { return Type(base_, depth_ + 1); }
  constexpr Type item() const { return Type(base_, depth_ - 1); }

  // Whether a value is a reference to an object on the heap.
  constexpr bool isReference() const { return isList() || base_ == Base::Text; }

  // How many slots a value takes.
  constexpr int width() const {
    if (isList()) return 1;
    if (base_ == Base::Vec2) return 2;
    return base_ == Base::Vec3 ? 3 : 1;
  }

  constexpr bool operator==(const Type&) const = default;

 private:
  Base base_ = Base::Invalid;
  uint8_t depth_ = 0;
};

inline constexpr Type kAny{Type::Base::Any};
inline constexpr Type kBool{Type::Base::Bool};
inline constexpr Type kInt{Type::Base::Int};
inline constexpr Type kFloat{Type::Base::Float};
inline constexpr Type kText{Type::Base::Text};
inline constexpr Type kVec2{Type::Base::Vec2};
inline constexpr Type kVec3{Type::Base::Vec3};
inline constexpr Type kInstance{Type::Base::Instance};
inline constexpr Type kMachine{Type::Base::Machine};
inline constexpr Type kEmptyList{Type::Base::Nothing, 1};

// The types that a file can name, lists aside.
inline constexpr Type kNamedTypes[] = {kBool, kInt, kFloat, kText, kVec2, kVec3, kInstance};

// "an int", "a list<text>": for messages.
std::string withArticle(Type type);

}  // namespace etho
