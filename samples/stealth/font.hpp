// Capitals of 5 by 7 dots, so that the game needs no font file.
#pragma once

#include <array>
#include <cctype>
#include <cstdint>
#include <string_view>

namespace stealth {

// Seven rows from the top, a byte each. Blank for a character that the font lacks.
inline uint64_t glyphOf(char character) {
  constexpr std::string_view kCharacters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ.,:!?>";
  constexpr std::array<uint64_t, kCharacters.size()> kGlyphs{
      0x0E11111F111111, 0x1E11111E11111E, 0x0E11101010110E, 0x1E11111111111E, 0x1F10101E10101F, 0x1F10101E101010,
      0x0E11101711110E, 0x1111111F111111, 0x0E04040404040E, 0x0101010111110E, 0x11121418141211, 0x1010101010101F,
      0x111B1515111111, 0x11191513111111, 0x0E11111111110E, 0x1E11111E101010, 0x0E11111115120D, 0x1E11111E141211,
      0x0E11100E01110E, 0x1F040404040404, 0x1111111111110E, 0x11111111110A04, 0x11111115151B11, 0x11110A040A1111,
      0x11110A04040404, 0x1F01020408101F, 0x00000000000004, 0x00000000000408, 0x00000400000400, 0x04040404040004,
      0x0E110102040004, 0x00080402040800};
  const size_t index = kCharacters.find(static_cast<char>(std::toupper(static_cast<unsigned char>(character))));
  return index < kGlyphs.size() ? kGlyphs[index] : 0;
}

}  // namespace stealth
