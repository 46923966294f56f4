// Runs a generated scene one call of the host at a time, so that a test can step in between any two.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "e2e/scenario.hpp"
#include "runtime/world/world.hpp"
#include "tests/unit/loading.hpp"
#include "tests/unit/random.hpp"

namespace etho::test {

// A generated scene, and its host's calls. Some scenes also get waits for the host, or have their errors isolated.
class SteppedScene {
 public:
  SteppedScene(const Files& generated, Random& random);

  const Files& files() const { return files_; }
  const Library& library() const { return *scenario_.library(); }
  size_t calls() const { return calls_.size(); }
  OnError onError() const { return onError_; }

  void makeCall(World& world, size_t index) const;

 private:
  Files files_;
  MemoryFiles resolver_;
  Scenario scenario_;
  OnError onError_;
  std::vector<WorldCall> calls_;
};

// Nothing if the files have errors.
std::optional<Library> compile(const Files& files, bool optimize);

// What a call has led to.
struct Outcome {
  std::string log;               // With the errors.
  std::optional<uint64_t> hash;  // None once the world has stopped.
  bool ranOutOfSteps = false;
};

// Gives the first difference, or "".
std::string compare(const Outcome& expected, const Outcome& actual);

class SteppedRun {
 public:
  SteppedRun(const SteppedScene& scene, const Library& library, bool wide = true, std::optional<Limits> limits = {});
  SteppedRun(const SteppedRun&) = delete;
  SteppedRun& operator=(const SteppedRun&) = delete;
  ~SteppedRun() = default;

  Outcome call(size_t index);

  // Makes calls that suit any graphs, and then takes the world through a save. Gives what is wrong, or "".
  std::string runOn();

  // Goes on in a new world that has loaded this one's save. Gives what is wrong, or "".
  std::string moveTo(const Library& library, SaveFormat format, bool isEdited = false);

  std::string save(SaveFormat format = SaveFormat::Json);
  void startAnew(const Library& library) { world = World(library, options_); }

 private:
  const SteppedScene& scene_;
  WorldOptions options_;
  Outcome outcome_;

 public:
  World world;
};

}  // namespace etho::test
