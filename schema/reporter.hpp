// Collects the errors of one load, and turns their places into lines, columns and excerpts.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/diagnostic.hpp"
#include "schema/names.hpp"
#include "schema/source.hpp"
#include "schema/warning.hpp"

namespace etho {

class Reporter {
 public:
  // While it lives, errors are reported as being in this behavior and node.
  class Within {
   public:
    Within(Reporter& reporter, std::string_view behavior, std::string_view node = {});
    Within(const Within&) = delete;
    Within& operator=(const Within&) = delete;
    ~Within();

   private:
    Reporter& reporter_;
    std::string_view behavior_;
    std::string_view node_;
  };

  // While it lives, nodes are known as "function.node".
  class InFunction {
   public:
    InFunction(Reporter& reporter, std::string_view function) : reporter_(reporter) { reporter.function_ = function; }
    InFunction(const InFunction&) = delete;
    InFunction& operator=(const InFunction&) = delete;
    ~InFunction() { reporter_.function_ = {}; }

   private:
    Reporter& reporter_;
  };

  // The source must outlive the last call of diagnostics().
  void addSource(const Source& source) {
    sources_.push_back(&source);
    partsLeft_ += kPartsPerByte * static_cast<int64_t>(source.text.size());
  }

  // Structs and shared functions let a few bytes stand for much. So a load counts the values and instructions that it
  // builds, and ends once they are out of proportion to its files (rule 7.1). Only inside withinBudget().
  void spend(size_t parts) {
    if ((partsLeft_ -= static_cast<int64_t>(parts)) < 0) overspend();
  }
  void withinBudget(const std::function<void()>& load);

  void error(Location location, std::string message, std::string hint = {});
  void fileError(std::string path, std::string message);

  // It counts as an error does, so warnings go to a reporter of their own.
  void warning(Warning kind, Location location, std::string message, std::string hint);

  // Reports a name that does not exist, with the likely fix. `offer` shows the names that do to its argument.
  // Returns the name that was probably meant, or "".
  std::string unknown(const Name& name, std::string message, const std::function<void(Suggestion&)>& offer);

  size_t count() const { return count_; }

  // In the order of the files and of the places in them.
  Diagnostics diagnostics() const;

 private:
  struct Entry {
    Location location;
    Diagnostic diagnostic;
  };

  struct Overspent : std::exception {};

  static constexpr int64_t kFreeParts = 1'000'000;
  static constexpr int64_t kPartsPerByte = 4;

  [[noreturn]] void overspend();

  int64_t partsLeft_ = kFreeParts;

  std::vector<const Source*> sources_;
  std::vector<Entry> entries_;
  size_t count_ = 0;
  std::string_view function_;
  std::string_view behavior_;
  std::string_view node_;
};

}  // namespace etho
