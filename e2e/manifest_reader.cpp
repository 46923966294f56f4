// Reads a manifest, and declares a stand-in for each of its nodes.
#include <algorithm>
#include <limits>
#include <memory>

#include "e2e/manifest.hpp"
#include "nodes/standard.hpp"
#include "runtime/value/literal.hpp"
#include "schema/format.hpp"

namespace etho {
namespace {

using Kind = Json::Kind;

// Types, resources, ports and overloads are searched one by one, so their number bounds the time that a load takes.
constexpr size_t kMostNames = 1024;
constexpr size_t kMostPorts = 64;

struct Signature {
  std::vector<Type> inputs;
  std::vector<Output> outputs;
};

struct Port {
  std::string name;
  Type type;
  const Json* fallback = nullptr;
};

// Made from a kernel, since runDynamic() cannot give a node a second overload.
Kernel standIn(const NodeType& node, Signature signature) {
  if (node.isLatent) signature.outputs.clear();
  Kernel kernel;
  kernel.inputs = std::move(signature.inputs);
  for (const Output& output : signature.outputs) kernel.outputs.push_back(output.type);
  kernel.takesToken = node.isLatent;
  kernel.canFail = true;
  kernel.function = std::make_shared<const std::string>(missingMock(node.name, signature.outputs));
  kernel.one = [](const void* message, KernelCall& call) { call.fail(*static_cast<const std::string*>(message)); };
  return kernel;
}

class ManifestReader {
 public:
  ManifestReader(Registry& nodes, Reporter& reporter) : nodes_(nodes), reporter_(reporter) {}

  void read(const Json& root) {
    const Fields fields(root, "a manifest", {"etho", "$schema", "types", "nodes"}, reporter_);
    checkFileHeader(fields, reporter_);
    for (const Json& type : listOf(fields, "types", kMostNames)) declareType(type);
    if (const Json* list = fields.required("nodes", Kind::Array)) {
      for (const Json& node : list->items()) readNode(node);
    }
  }

 private:
  std::span<const Json> listOf(const Fields& fields, std::string_view key, size_t most) {
    const std::span<const Json> items = fields.items(key, Kind::Array);
    if (items.size() <= most) return items;
    reporter_.error(items[most].location(), concat(quote(key), " may have ", most, " items at most"));
    return {};
  }

  void declareType(const Json& name) {
    if (!expectKind(name, Kind::Text, "a type's name", reporter_)) return;
    const size_t colon = name.text().find(':');
    if (colon == std::string_view::npos || !isIdentifier(name.text().substr(0, colon)) ||
        !isName(name.text().substr(colon + 1))) {
      reporter_.error(name.location(), concat(quote(name.text()), " cannot be the name of a host's type"),
                      "name it like 'game:entity'");
      return;
    }
    types_.push_back(Type::host(name.text()));
    nodes_.declareType(types_.back());
  }

  Type readType(const Json* name) {
    if (name == nullptr || !expectKind(*name, Kind::Text, "a type", reporter_)) return {};
    const auto findDeclared = [this](std::string_view part, Type::Base base) {
      const auto found =
          std::find_if(types_.begin(), types_.end(), [&](Type one) { return one.is(base) && one.name() == part; });
      return base == Type::Base::Host && found != types_.end() ? std::optional(*found) : std::nullopt;
    };
    if (const std::optional<Type> type = Type::parse(name->text(), findDeclared)) return *type;
    reporter_.unknown(name->name(), concat("unknown type ", quote(name->text())), [this](Suggestion& suggestion) {
      for (const Type known : types_) suggestion.consider(known.name());
    });
    return {};
  }

  std::vector<Port> readPorts(const Fields& node, std::string_view key) {
    std::vector<std::string_view> keys = {"name", "type"};
    if (key == "inputs") keys.emplace_back("default");
    std::vector<Port> ports;
    for (const Json& port : listOf(node, key, kMostPorts)) {
      const Fields fields(port, "this port", keys, reporter_);
      const Json* name = fields.required("name", Kind::Text);
      ports.push_back({std::string(name != nullptr ? name->text() : ""), readType(fields.required("type")),
                       fields.optional("default")});
    }
    return ports;
  }

  Signature readOverload(const Json& overload, size_t inputs) {
    const Fields fields(overload, "an overload", {"inputs", "value"}, reporter_);
    Signature signature{{}, {{"value", readType(fields.required("value"))}}};
    for (const Json& input : listOf(fields, "inputs", kMostPorts)) signature.inputs.push_back(readType(&input));
    if (signature.inputs.size() != inputs) {
      reporter_.error(overload.location(), concat("an overload needs a type for each of the node's ", inputs,
                                                  " inputs, but this has ", signature.inputs.size()));
    }
    return signature;
  }

  // As the type, of those that the overloads have, that it is closest to.
  std::optional<Value> readDefault(const Json& literal, std::span<const Signature> signatures, size_t input) {
    const auto cost = [&](const Signature& one) {
      return conversionCost(literal, one.inputs[input]).value_or(std::numeric_limits<int>::max());
    };
    const auto cheaper = [&](const Signature& a, const Signature& b) { return cost(a) < cost(b); };
    const Type type = std::min_element(signatures.begin(), signatures.end(), cheaper)->inputs[input];
    if (const std::optional<double> value = notFinite(literal); value && type == kFloat) return Value(*value);
    return readLiteral(literal, type, reporter_);
  }

  void readTouches(const Json& touches, NodeDeclaration& node) {
    const Fields fields(touches, "'touches'", {"reads", "reads_own", "writes_own"}, reporter_);
    node.touchesNothing();
    for (const TouchKind& kind : kTouchKinds) {
      for (const Json& resource : fields.items(kind.key, Kind::Array)) {
        if (nodes_.resources().size() > kMostNames)
          return reporter_.error(resource.location(), concat("a manifest may name ", kMostNames, " resources at most"));
        if (expectKind(resource, Kind::Text, "a resource", reporter_)) (node.*kind.declare)(resource.text());
      }
    }
  }

  std::optional<NodeDeclaration> declare(const Json& kind, const std::string& name, const std::string& help) {
    if (kind.text() == "pure") return nodes_.pure(name, help);
    if (kind.text() == "exec") return nodes_.exec(name, help);
    if (kind.text() == "event") return nodes_.event(name, help);
    if (kind.text() == "latent") return nodes_.latent(name, help);
    reporter_.error(kind.location(), concat("unknown kind of node ", quote(kind.text())),
                    "write pure, exec, event or latent");
    return std::nullopt;
  }

  void readNode(const Json& json) {
    const size_t errorsBefore = reporter_.count();
    const Fields fields(json, "a node", {"name", "kind", "help", "inputs", "outputs", "overloads", "touches"},
                        reporter_);
    const Json* name = fields.required("name", Kind::Text);
    const Json* kind = fields.required("kind", Kind::Text);
    const Json* help = fields.optional("help", Kind::Text);
    const std::vector<Port> inputs = readPorts(fields, "inputs");
    std::vector<Signature> signatures(1);
    for (const Port& port : inputs) signatures[0].inputs.push_back(port.type);
    for (const Port& port : readPorts(fields, "outputs")) signatures[0].outputs.push_back({port.name, port.type});
    for (const Json& more : listOf(fields, "overloads", kMostPorts))
      signatures.push_back(readOverload(more, inputs.size()));
    if (name == nullptr || kind == nullptr || reporter_.count() != errorsBefore) return;

    std::optional<NodeDeclaration> node =
        declare(*kind, std::string(name->text()), std::string(help != nullptr ? help->text() : ""));
    if (!node) return;
    for (size_t i = 0; i < inputs.size(); ++i) {
      node->input(inputs[i].name, signatures.size() > 1 ? kAny : inputs[i].type);
      if (inputs[i].fallback == nullptr) continue;
      if (std::optional<Value> value = readDefault(*inputs[i].fallback, signatures, i)) node->byDefault(*value);
    }
    if (const Json* touches = fields.optional("touches")) readTouches(*touches, *node);
    if (const std::string problem = finish(*node, signatures); !problem.empty())
      reporter_.error(name->location(), concat("the node ", quote(name->text()), " cannot be declared: ", problem));
  }

  // Gives what is wrong with the node; empty if nothing.
  std::string finish(NodeDeclaration& node, std::span<const Signature> signatures) {
    const NodeType& type = nodes_.types().back();
    const std::vector<Output>& outputs = signatures[0].outputs;
    if (type.kind != NodeKind::Pure && signatures.size() > 1) return "only a pure node has overloads";
    if (type.kind == NodeKind::Pure && (outputs.size() != 1 || outputs[0].name != "value"))
      return "a pure node has one output, named 'value'";
    for (const Output& output : outputs) node.output(output.name, output.type);
    if (type.kind != NodeKind::Event) {
      for (const Signature& signature : signatures) node.kernel(standIn(type, signature));
    }
    return problemOf(type);
  }

  Registry& nodes_;
  Reporter& reporter_;
  std::vector<Type> types_{std::begin(kNamedTypes), std::end(kNamedTypes)};
};

}  // namespace

Result<Registry, Diagnostics> readManifest(const std::string& path, const Resolver& resolver) {
  Reporter reporter;
  Result<std::string, std::string> text = resolver.read(path);
  if (!text) {
    reporter.fileError(path, concat("cannot read the manifest: ", text.error()));
    return Failure{reporter.diagnostics()};
  }
  const JsonFile file({path, std::move(*text)}, reporter);
  Registry nodes = standardNodes();
  if (file.root() != nullptr) ManifestReader(nodes, reporter).read(*file.root());
  if (reporter.count() > 0) return Failure{reporter.diagnostics()};
  return nodes;
}

}  // namespace etho
