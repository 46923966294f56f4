// A manifest lists a host's types and nodes, so that its graphs can be checked and tested without it.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "runtime/api/registry.hpp"
#include "runtime/value/error.hpp"
#include "schema/resolver.hpp"

namespace etho {

inline constexpr std::string_view kManifestName = "etho.manifest.json";

// The standard nodes and the manifest's. Each of the latter fails when it is called, and so needs a mock.
Result<Registry, Diagnostics> readManifest(const std::string& path, const Resolver& resolver = fileSystem());

// What such a node fails with, and whether an error is that.
std::string missingMock(std::string_view node, std::span<const Output> results);
bool isMissingMock(const Error& error);

// "event", "exec", "latent" or "pure".
std::string_view kindName(const NodeType& type);

// The outputs of one overload; a pure node's is "value".
std::vector<Output> outputsOf(const NodeType& type, const Overload& overload);

// One of the keys of a node's "touches".
struct TouchKind {
  std::string_view key;
  uint64_t Touches::*bits;
  NodeDeclaration& (NodeDeclaration::*declare)(std::string_view resource);
};

inline constexpr std::array<TouchKind, 3> kTouchKinds = {{
    {"reads", &Touches::reads, &NodeDeclaration::reads},
    {"reads_own", &Touches::readsOwn, &NodeDeclaration::readsOwn},
    {"writes_own", &Touches::writesOwn, &NodeDeclaration::writesOwn},
}};

}  // namespace etho
