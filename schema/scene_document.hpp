// What a scene or a scenario says (section 9 of the language), with its shape checked but no name yet looked up.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "schema/input_document.hpp"
#include "schema/json.hpp"
#include "schema/limits.hpp"
#include "schema/reporter.hpp"

namespace etho {

struct InstanceDocument {
  Name behavior;
  Name name;
  std::span<const Json> with;
  std::optional<int64_t> count;
};

struct SceneDocument {
  std::span<const Json> usesAsWritten;
  std::vector<InstanceDocument> instances;
  int64_t seed = 0;
  const Json* dt = nullptr;
  const Json* inputAsWritten = nullptr;  // An object, or the path of a file.
  std::optional<InputDocument> input;
  Limits limits;
  OnError onError = OnError::Stop;
  const Json* steps = nullptr;  // A list, which the scenario runner reads.
};

// Whether the top of a file is a scene rather than a behavior.
bool isScene(const Json& json);

SceneDocument readScene(const Json& json, Reporter& reporter);

}  // namespace etho
