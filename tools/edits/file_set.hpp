// The files that a rename may reach, as trees, and which behaviors see which.
#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "schema/resolver.hpp"
#include "tools/edits/parts.hpp"

namespace etho::tools {

// Files as the edits so far have left them.
class EditedFiles final : public Resolver {
 public:
  explicit EditedFiles(const Resolver& stored) : stored_(stored) {}

  Result<std::string, std::string> read(const std::string& path) const override;
  std::string identify(const std::string& path) const override { return stored_.identify(path); }

  // Each throws a Refusal: for what is no JSON object, and for what has grown too large.
  SourceTree tree(const std::string& path) const;
  void store(const std::string& path, const SourceTree& tree);

  // By identity.
  const std::map<std::string, Source>& edited() const { return edited_; }

 private:
  const Resolver& stored_;
  std::map<std::string, Source> edited_;
};

class FileSet {
 public:
  struct File {
    std::string path;
    SourceTree tree;
    std::string before;  // On one line.
  };

  struct Behavior {
    const std::string& name() const { return (*source)["name"].text(); }

    SourceValue* source = nullptr;
    File* file = nullptr;
    std::vector<Behavior*> uses = {};
  };

  using Behaviors = std::vector<Behavior*>;

  // Reads these and all that they use, and passes over any that is no JSON object. The first must be one.
  FileSet(EditedFiles& files, const std::vector<std::string>& paths);

  std::deque<File>& files() { return files_; }
  std::deque<Behavior>& behaviors() { return behaviors_; }
  Behavior& behaviorAt(const SourceValue& source) const { return *bySource_.at(&source); }

  // These, and then all that they use at any remove.
  static Behaviors inSightOf(Behaviors reached);

  // What is loaded with a file, or with a list that is written in it as `uses` is.
  Behaviors worldOf(File& file) const;
  Behaviors worldOf(const File& file, std::span<SourceValue> uses) const { return inSightOf(named(file, uses)); }

  void storeChanges();

 private:
  void read(const std::string& path);
  Behaviors named(const File& file, std::span<SourceValue> uses) const;

  EditedFiles& texts_;
  std::deque<File> files_;
  std::deque<Behavior> behaviors_;
  std::map<std::string, File*> byIdentity_;
  std::map<const SourceValue*, Behavior*> bySource_;
};

}  // namespace etho::tools
