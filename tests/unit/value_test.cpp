// Values as text (section 2), and the clock's rounding (rule 4.9).
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <limits>

#include "runtime/value/clock.hpp"
#include "runtime/value/text_form.hpp"
#include "tests/unit/random.hpp"

namespace etho::test {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

TEST(FloatText, IsLaidOutAsEcmaScriptDoes) {
  const std::pair<double, std::string> cases[] = {
      {2, "2"},
      {0.5, "0.5"},
      {100000, "100000"},
      {0.1 + 0.2, "0.30000000000000004"},
      {1e-6, "0.000001"},
      {1.2345678901234567e-6, "0.0000012345678901234567"},
      {9.999999999999997e-7, "9.999999999999997e-7"},
      {1e-7, "1e-7"},
      {1.5e-10, "1.5e-10"},
      {0x1p52 - 0.5, "4503599627370495.5"},
      {0x1p53, "9007199254740992"},
      {0x1p63, "9223372036854776000"},
      {1e20, "100000000000000000000"},
      {999999999999999900000.0, "999999999999999900000"},
      {1e21, "1e+21"},
      {1e23, "1e+23"},
      {1.5e300, "1.5e+300"},
      {std::numeric_limits<double>::max(), "1.7976931348623157e+308"},
      {std::numeric_limits<double>::denorm_min(), "5e-324"},
      {kInfinity, "inf"},
  };
  for (const auto& [value, text] : cases) {
    EXPECT_EQ(floatText(value), text);
    EXPECT_EQ(floatText(-value), "-" + text);
  }
  EXPECT_EQ(floatText(-0.0), "0");
  EXPECT_EQ(floatText(kNan), "nan");
  EXPECT_EQ(floatText(-kNan), "nan");
}

TEST(FloatText, ReadsBackAsTheSameFloat) {
  Random random(1);
  for (int i = 0; i < 20000; ++i) {
    const auto digits = static_cast<double>(random.bits() >> 11U);
    const double value = std::ldexp(digits, i % 2 == 0 ? random.between(-80, 25) : random.between(-1120, 970));
    const std::string text = floatText(value);
    ASSERT_EQ(std::strtod(text.c_str(), nullptr), value) << text;
    ASSERT_EQ(text.find('e') == std::string::npos, value == 0 || (value >= 1e-6 && value < 1e21)) << text;
  }
}

TEST(ValueText, OfEachType) {
  InstanceNames names;
  names.addBehavior("guard");
  const auto guard = [](uint64_t serial) { return Instance(BehaviorId{}, serial); };
  names.add("sentry", guard(1), 3);
  const Value words = Value::list(kText, {"a", "b c"});

  EXPECT_EQ(toText(true, names), "true");
  EXPECT_EQ(toText(std::numeric_limits<int64_t>::min(), names), "-9223372036854775808");
  EXPECT_EQ(toText(Vec3{1, 2.5, -0.0}, names), "(1, 2.5, 0)");
  EXPECT_EQ(toText(Value::list(kInstance, {guard(3), guard(7), Instance()}), names), "[sentry 3, guard#7, none]");
  EXPECT_EQ(toText(Value::list(kText.list(), {words, Value::list(kText, {})}), names), "[[a, b c], []]");
}

TEST(Clock, CommonFrameRatesAreExact) {
  for (const int rate : {10, 24, 25, 30, 48, 50, 60, 72, 75, 90, 100, 120, 144, 240, 360, 1000})
    EXPECT_EQ(toDuration(1.0 / rate) * rate, toDuration(1)) << rate;
  EXPECT_EQ(toDuration(0.1 + 0.2), toDuration(0.3));
}

TEST(Clock, RoundsToTheNearestUnit) {
  EXPECT_EQ(toDuration(0.49 / kUnitsPerSecond), 0);
  EXPECT_EQ(toDuration(0.51 / kUnitsPerSecond), 1);
  EXPECT_EQ(toDuration(1 + 0.49 / kUnitsPerSecond), 705'600'000);
  EXPECT_EQ(toDuration(1 - 0.51 / kUnitsPerSecond), 705'599'999);
  Random random(2);
  for (int i = 0; i < 1000; ++i) {
    const auto time = static_cast<Time>(random.bits() >> random.between(14, 63));
    ASSERT_EQ(toDuration(toSeconds(time)), time);
  }
}

TEST(Clock, ANegativeWaitIsZeroAndOneBeyondItsRangeNeverEnds) {
  EXPECT_EQ(toDuration(-1), 0);
  EXPECT_EQ(toDuration(-kInfinity), 0);
  EXPECT_LT(toDuration(1.3e10), kNever);
  EXPECT_EQ(toDuration(1.4e10), kNever);
  EXPECT_EQ(toDuration(kInfinity), kNever);
  EXPECT_EQ(after(5, 7), 12);
  EXPECT_EQ(after(5, kNever), kNever);
  EXPECT_EQ(after(kNever - 1, 2), kNever);
}

}  // namespace
}  // namespace etho::test
