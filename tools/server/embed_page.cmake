# A script that writes the files below PAGE as the C++ file OUTPUT. Compilers read one long string far faster than a
# list of numbers.
file(GLOB_RECURSE names RELATIVE ${PAGE} ${PAGE}/*)
file(WRITE ${OUTPUT} "#include \"tools/server/page.hpp\"\n\n"
  "std::span<const etho::tools::PageFile> etho::tools::pageFiles() {\n  static constexpr PageFile kFiles[] = {\n")
foreach(name IN LISTS names)
  file(SIZE ${PAGE}/${name} size)
  file(READ ${PAGE}/${name} bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  file(APPEND ${OUTPUT} "      {\"/${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(APPEND ${OUTPUT} "  };\n  return kFiles;\n}\n")
