// Easing. Each curve is written as it eases in; its other two forms are reflections of that.
#include "nodes/easing.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "nodes/families.hpp"
#include "nodes/interpolation.hpp"
#include "runtime/value/portable_math.hpp"
#include "schema/text.hpp"

namespace etho {
namespace {

using Curve = double (*)(double);

double quad(double t) { return t * t; }
double cubic(double t) { return t * t * t; }
double quart(double t) { return quad(quad(t)); }
double sine(double t) { return 1 - portable::cos(t * (std::numbers::pi / 2)); }
double expo(double t) { return portable::exp((t - 1) * (10 * std::numbers::ln2)); }
double circ(double t) { return 1 - portable::sqrt(1 - t * t); }

double back(double t) {
  constexpr double kPull = 1.70158;  // Goes back by a tenth of the way.
  return t * t * (t + kPull * (t - 1));
}

double elastic(double t) {
  constexpr double kPeriod = 0.3;
  return expo(t) * portable::cos((t - 1) * (2 * std::numbers::pi / kPeriod));
}

// Three hops, each twice as long as the last, and half of a fourth. All are the same parabola, and time is in 11ths.
double bounce(double t) {
  const double time = 11 * t;
  const auto hop = [time](double start, double end) { return (time - start) * (end - time) / 16; };
  return std::max(std::max(hop(0, 1), hop(1, 3)), std::max(hop(3, 7), hop(7, 15)));
}

template <Curve kCurve>
double easeIn(double t) {
  const double eased = kCurve(t);
  return choose(t == 0, 0, choose(t == 1, 1, eased));
}

template <Curve kCurve>
double easeOut(double t) {
  return 1 - easeIn<kCurve>(1 - t);
}

template <Curve kCurve>
double easeInOut(double t) {
  const double half = easeIn<kCurve>(2 * choose(t < 0.5, t, 1 - t)) / 2;
  return choose(t < 0.5, half, 1 - half);
}

struct Easing {
  std::string name;
  Kernel kernel;
};

// Vector instructions cannot call the portable functions.
enum class Build { Vectorized, Scalar };

template <Curve kForm, Build kBuild>
Easing makeEasing(const std::string& name) {
  constexpr auto kFunction = [](double t) { return kForm(t); };
  if constexpr (kBuild == Build::Vectorized) {
    return {name, vectorizedKernel(concat("Ease ", name), kFunction)};
  } else {
    return {name, pureKernel(concat("Ease ", name), kFunction)};
  }
}

template <Curve kCurve, Build kBuild>
void addForms(std::vector<Easing>& all, std::string_view curve) {
  all.push_back(makeEasing<easeIn<kCurve>, kBuild>(concat("in_", curve)));
  all.push_back(makeEasing<easeOut<kCurve>, kBuild>(concat("out_", curve)));
  all.push_back(makeEasing<easeInOut<kCurve>, kBuild>(concat("in_out_", curve)));
}

// All but linear, which needs no code.
const std::vector<Easing>& easings() {
  static const std::vector<Easing> kAll = [] {
    std::vector<Easing> all;
    addForms<quad, Build::Vectorized>(all, "quad");
    addForms<cubic, Build::Vectorized>(all, "cubic");
    addForms<quart, Build::Vectorized>(all, "quart");
    addForms<sine, Build::Scalar>(all, "sine");
    addForms<expo, Build::Scalar>(all, "expo");
    addForms<circ, Build::Vectorized>(all, "circ");
    addForms<back, Build::Vectorized>(all, "back");
    addForms<elastic, Build::Scalar>(all, "elastic");
    addForms<bounce, Build::Vectorized>(all, "bounce");
    return all;
  }();
  return kAll;
}

Operands lowerEase(Lowering& node) {
  const Operand zero = node.code.constant(0.0)[0];
  const Operand one = node.code.constant(1.0)[0];
  const Operand raised = node.code.compute(Op::MaxFloat, {zero, node.read(0)[0]});  // In this order, nan gives 0.
  return {ease(node, node.literal(1)->asText(), node.code.compute(Op::MinFloat, {raised, one}))};
}

}  // namespace

std::vector<std::string> easingNames() {
  std::vector<std::string> names{"linear"};
  for (const Easing& easing : easings()) names.push_back(easing.name);
  return names;
}

Operand ease(Lowering& node, std::string_view name, Operand t) {
  for (const Easing& easing : easings()) {
    if (easing.name == name) return callKernel(node, easing.kernel, Operands{t})[0];
  }
  return t;
}

void declareEasingNodes(Registry& nodes) {
  nodes.family("Easing");

  nodes
      .pure("Ease",
            "t, clamped to 0..1, along a curve from exactly 0 to exactly 1. Back and elastic overshoot on the way.")
      .in("t")
      .choice("ease", easingNames())
      .byDefault("linear")
      .value({kFloat, kText}, kFloat, lowerEase);
}

}  // namespace etho
