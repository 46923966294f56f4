// Finds one text in another.
#pragma once

#include <cstddef>
#include <string_view>

namespace etho {

// What text.find(part) gives, but in linear time on any input. It allocates nothing.
size_t findPart(std::string_view text, std::string_view part);

}  // namespace etho
