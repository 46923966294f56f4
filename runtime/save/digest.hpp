// A hash of a row of words, for the world's hash and a save's checksum. Saves hold it, so it can never change.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <string_view>
#include "runtime/value/random.hpp"

namespace etho {

class Digest {
 public:
  // No word waits for the one before, so a processor mixes several at a time.
  void add(uint64_t word) { sum_ += random::mix(word ^ (place_ += random::kStep)); }

  // Processors differ in which nan they make.
  void addFloat(double value) { add(std::isnan(value) ? ~uint64_t{0} : std::bit_cast<uint64_t>(value)); }

  void addText(std::string_view text) {
    static_assert(std::endian::native == std::endian::little);
    add(text.size());
    for (size_t at = 0; at < text.size(); at += sizeof(uint64_t)) {
      uint64_t word = 0;
      std::memcpy(&word, text.data() + at, std::min(sizeof(word), text.size() - at));
      add(word);
    }
  }

  uint64_t value() const { return random::mix(sum_); }

 private:
  uint64_t sum_ = 0;
  uint64_t place_ = 0;
};

}  // namespace etho
