// JSON literals as values (rule 2.1).
#pragma once

#include <functional>
#include <optional>

#include "runtime/value/value.hpp"
#include "schema/json.hpp"
#include "schema/reporter.hpp"

namespace etho {

// Gives the instance that a name stands for, or reports that there is none of that type.
using InstanceFinder = std::function<std::optional<Instance>(const Name& name, Type type)>;

// Reports what is wrong if the literal is not of the type. Only with `findInstance` can a literal name an instance,
// or be what JSON lacks: a float that is not finite, or the bytes of a text that is not UTF-8.
std::optional<Value> readLiteral(const Json& json, Type type, Reporter& reporter,
                                 const InstanceFinder& findInstance = {});

// The float that "inf", "-inf" or "nan" stands for.
std::optional<double> notFinite(const Json& literal);

// The type of a literal where any would do; invalid if it has none, as [1, "a"].
Type naturalType(const Json& json);

// How much has to be converted to read the literal as the type: 0 for nothing, and no value if it cannot be.
std::optional<int> conversionCost(const Json& json, Type type);

// The type that items of both types can share in one list; invalid if there is none.
Type commonType(Type a, Type b);

void reportMissingField(Type type, const Name& name, Reporter& reporter);

}  // namespace etho
