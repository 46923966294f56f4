// The command line that the native twins share. They are the yardstick for "no scripting at all":
// build each with -O2 -ffp-contract=off, and `PROGRAM WORKLOAD` prints the line that WORKLOAD.scenario.json logs.
#pragma once

#include <initializer_list>
#include <iostream>
#include <string_view>

namespace twin {

inline constexpr double kDt = 1.0 / 64;

struct Workload {
  std::string_view name;
  void (*run)();
};

inline int runNamed(int argc, char** argv, std::initializer_list<Workload> workloads) {
  for (const Workload& workload : workloads) {
    if (argc != 2 || workload.name != argv[1]) continue;
    workload.run();
    return 0;
  }
  std::cerr << "name one workload of:";
  for (const Workload& workload : workloads) std::cerr << ' ' << workload.name;
  std::cerr << '\n';
  return 2;
}

}  // namespace twin
