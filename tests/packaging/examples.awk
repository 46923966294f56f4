# Makes a program of a page's examples. A block opened with "```json file=NAME" or "```cpp file=NAME", or the like, is
# written to that file. Those opened with "```cpp top" come first in examples.cpp, and the plain "```cpp" ones make up
# its main(). What their comments say that it prints goes to expected.txt.
/^```/ {
  kind = kind == "" ? $0 : ""
  file = $2 ~ /^file=/ ? substr($2, 6) : ""
  next
}
file != "" { print > file }
kind == "```cpp top" { top = top $0 "\n" }
kind == "```cpp" { body = body $0 "\n" }
kind == "```cpp" && sub(/.*\/\/ Prints: /, "") { print > "expected.txt" }
END { print top "int main() {\n" body "}" > "examples.cpp" }
