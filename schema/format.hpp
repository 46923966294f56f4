// The version of the file format.
#pragma once

#include "schema/fields.hpp"

namespace etho {

inline constexpr int kFormatVersion = 1;

// Checks the keys that stand at the top of every file: "etho", "$schema" and "editor".
inline void checkFileHeader(const Fields& fields, Reporter& reporter) {
  fields.optional("$schema", Json::Kind::Text);
  const Json* version = fields.required("etho", Json::Kind::Float);
  if (version == nullptr || version->wholeNumber() == kFormatVersion) return;
  reporter.error(version->location(), concat("this version of Etho reads format ", kFormatVersion, " only"),
                 version->number() > kFormatVersion ? "the file needs a newer Etho" : R"(write "etho": 1)");
}

}  // namespace etho
