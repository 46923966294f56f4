// Saves as files. Each function prints what goes wrong, under the file's name.
#pragma once

#include <string>

#include "runtime/world/world.hpp"

namespace etho::cli {

// To ask before a run, so that none is played in vain.
bool canSaveTo(const std::string& path);

// Whether the file is missing, empty or a save, so that no other work is lost with it.
bool mayReplace(const std::string& path, const Library& library);

// As CBOR if the name ends in ".cbor".
bool saveTo(const std::string& path, World& world);

enum class Loading : uint8_t { Done, LosesData, Failed };

// Prints the report too. It is done even if a flow then stops the world.
Loading loadFrom(const std::string& path, World& world, bool acceptsLosses);

void print(const RestoreReport& report);

}  // namespace etho::cli
