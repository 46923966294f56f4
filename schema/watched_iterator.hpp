// nlohmann's parsers give no positions, so they read through this, which leaves its position where a handler can see
// it.
#pragma once

#include <cstddef>
#include <iterator>

namespace etho {

class WatchedIterator {
 public:
  // NOLINTBEGIN(readability-identifier-naming): the standard fixes these names.
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  explicit WatchedIterator(const char** position) : position_(position) {}
  reference operator*() const { return **position_; }
  WatchedIterator& operator++() {
    ++*position_;
    return *this;
  }
  bool operator==(const WatchedIterator& other) const { return *position_ == *other.position_; }

 private:
  const char** position_;
};

}  // namespace etho
