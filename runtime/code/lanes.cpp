#include "runtime/code/lanes.hpp"

namespace etho {

bool canRunWide() {
#if defined(__x86_64__) && defined(__GNUC__)
  return __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("popcnt");
#else
  return true;
#endif
}

InstructionSet bestInstructionSet() {
#if defined(__x86_64__) && defined(__GNUC__)
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi")) return InstructionSet::Baseline;
  const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                      __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
  return avx512 ? InstructionSet::Avx512 : InstructionSet::Avx2;
#else
  return InstructionSet::Baseline;
#endif
}

std::string_view name(InstructionSet set) {
  constexpr std::array<std::string_view, kInstructionSets> kNames = {"baseline", "avx2", "avx512"};
  return kNames[static_cast<size_t>(set)];
}

}  // namespace etho
