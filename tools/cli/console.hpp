// The command's two streams. Standard output is buffered, and yet the two stay in order when they go to one place.
#pragma once

#include <cstdio>
#include <string_view>

namespace etho::cli {

class Stream {
 public:
  explicit Stream(std::FILE* file);

  void write(std::string_view text) const;

  // A line that a graph wrote. On a terminal its control characters are replaced; elsewhere it is left as it is.
  void writeLine(std::string_view line) const;

  // False if anything written so far was lost.
  bool flush() const;

  bool color() const { return color_; }

 private:
  std::FILE* file_;
  bool terminal_;
  bool color_;
};

const Stream& out();
const Stream& err();

// An error about a file as a whole.
void complainOf(std::string_view file, std::string_view message, std::string_view hint = {});

// An error that belongs to no file.
void complain(std::string_view message, std::string_view hint = {});

}  // namespace etho::cli
