// Reads a scenario's `steps`: one row of a table, and one function, for each kind.
#pragma once

#include "e2e/host_steps.hpp"
#include "e2e/step.hpp"
#include "e2e/step_names.hpp"
#include "runtime/api/registry.hpp"
#include "schema/fields.hpp"

namespace etho {

class StepReader {
 public:
  // `library` is null if the scene did not load.
  StepReader(const Source& scenario, const Registry& nodes, LoadOptions options, const Library* library,
             Reporter& reporter);

  // Reports every mistake. After any error the calls must not be run, but the checks of each well-formed `expect` are
  // still there, since one of them may expect just that.
  Script read(const Json& steps);

  // Only the `mock` steps that take effect before the start.
  Script readOpeningMocks(const Json& steps);

  // Of the graphs of a `reload` step that did not expect any.
  const Diagnostics& reloadErrors() const { return reloadErrors_; }

 private:
  using Kind = Json::Kind;

  struct Form {
    std::string_view key() const { return keys[0]; }

    std::vector<std::string_view> keys;  // The one that names the kind, and those that may go with it.
    void (StepReader::*read)(const Fields& fields, const Json& value, std::string_view key);
    bool nodeMay = false;  // Whether a host's node can make the call.
  };

  // What a `save` or a `snapshot` step has last put under a name.
  struct Kept {
    size_t slot = 0;
    bool isSnapshot = false;
    StepNames::Roster roster;
    size_t era = 0;
  };

  static const std::vector<Form>& forms();
  static const Form* formOf(std::string_view key);
  const Form* chooseForm(const Json& step);
  void readStep(const Json& step, bool inNode);
  void readReplay(const Fields& fields, const Json& value, std::string_view key);
  std::vector<Answer> readAnswers(const Json& list);
  Instance readInstance(const Json& name);
  static std::optional<std::string> textOf(const Json* text);
  void add(const Json& member, std::variant<WorldCall, Expectation> action);

  // In step_reader_calls.cpp.
  void readTick(const Fields& fields, const Json& value, std::string_view key);
  void readWait(const Fields& fields, const Json& value, std::string_view key);
  void readKey(const Fields& fields, const Json& value, std::string_view key);
  void readAction(const Fields& fields, const Json& value, std::string_view key);
  void readAxis(const Fields& fields, const Json& value, std::string_view key);
  void readClock(const Fields& fields, const Json& value, std::string_view key);
  void readTimeScale(const Fields& fields, const Json& value, std::string_view key);
  void readCollision(const Fields& fields, const Json& value, std::string_view key);
  void readSend(const Fields& fields, const Json& value, std::string_view key);
  void readSpawn(const Fields& fields, const Json& value, std::string_view key);
  void readDestroy(const Fields& fields, const Json& value, std::string_view key);
  void readSet(const Fields& fields, const Json& value, std::string_view key);
  void readSetState(const Fields& fields, const Json& value, std::string_view key);
  void readResume(const Fields& fields, const Json& value, std::string_view key);
  void readMock(const Fields& fields, const Json& value, std::string_view key);
  void readFinish(const Fields& fields, const Json& value, std::string_view key);
  bool expectScale(const Json& scale);

  // In step_reader_checks.cpp.
  void readExpect(const Fields& fields, const Json& value, std::string_view key);
  void readErrorCheck(const Fields& fields);
  void readLogCheck(const Fields& fields);
  void readHashChecks(const Fields& fields);
  ReportCheck readReport(const Json& list);
  SuspendedCheck readSuspended(const Json& codes);
  StateCheck readStateCheck(const Json& member);
  VariableCheck readVariable(const Json& member);
  void expectErrorCode(const Json& code);
  bool expectOneOf(const Json& word, std::string_view what, const std::vector<std::string_view>& words);

  // In step_reader_saves.cpp.
  void readSave(const Fields& fields, const Json& value, std::string_view key);
  void readLoad(const Fields& fields, const Json& value, std::string_view key);
  void readReload(const Fields& fields, const Json& value, std::string_view key);
  void readRollback(const Fields& fields, const Json& value, std::string_view key);
  const Kept* findKept(const Json& name, std::string_view what);
  SaveBytes readSaveFile(const Json& written);
  void learnNamesIn(const std::string& save);

  const Source& scenario_;
  const Registry& nodes_;
  LoadOptions options_;
  std::optional<Library> library_;  // As of the step that is being read.
  std::optional<double> dt_;
  StepNames names_;
  HostSteps host_;
  Reporter& reporter_;
  std::vector<ScriptStep> steps_;
  size_t stepNumber_ = 0;
  size_t errorsBeforeStep_ = 0;
  bool isRecording_ = false;
  Directory<Kept> kept_;
  Directory<Result<SaveBytes, std::string>> saveFiles_;  // As the resolver identifies them.
  size_t slots_ = 0;
  size_t era_ = 0;  // Counts the loads and the reloads, which no snapshot outlasts.
  size_t reloads_ = 0;
  Diagnostics reloadErrors_;
};

}  // namespace etho
