// Columns of text that line up.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace etho::cli {

using TableRow = std::vector<std::string>;

// Indented by two spaces. `alignment` has an 'l' or an 'r' for each column. The cells are made printable.
std::string textTable(std::vector<TableRow> rows, std::string_view alignment);

}  // namespace etho::cli
