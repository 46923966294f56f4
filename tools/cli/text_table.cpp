// Columns of text that line up.
#include "tools/cli/text_table.hpp"

#include <algorithm>

#include "schema/text.hpp"

namespace etho::cli {

std::string textTable(std::vector<TableRow> rows, std::string_view alignment) {
  std::vector<size_t> widths(alignment.size());
  for (TableRow& row : rows) {
    for (size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], countCodePoints(row[column]));
    }
  }
  std::string table;
  for (const TableRow& row : rows) {
    std::string line;
    for (size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - countCodePoints(row[column]), ' ');
      line += alignment[column] == 'r' ? concat("  ", padding, row[column]) : concat("  ", row[column], padding);
    }
    table += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return table;
}

}  // namespace etho::cli
