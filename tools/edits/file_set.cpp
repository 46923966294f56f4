#include "tools/edits/file_set.hpp"

#include <unordered_set>

#include "schema/project.hpp"
#include "tools/text/format.hpp"

namespace etho::tools {

Result<std::string, std::string> EditedFiles::read(const std::string& path) const {
  const auto found = edited_.find(identify(path));
  return found != edited_.end() ? found->second.text : stored_.read(path);
}

SourceTree EditedFiles::tree(const std::string& path) const {
  const Result<std::string, std::string> text = readWithinLimit(path, *this);
  if (!text) throw Refusal(concat("cannot load ", quote(path), ": ", text.error()));
  Result<SourceTree, Diagnostics> tree = SourceTree::read({path, *text});
  if (!tree) throw Refusal(concat(quote(path), " cannot be edited: ", tree.error().back().message));
  if (!tree->root.isObject()) throw Refusal(concat(quote(path), " cannot be edited: it is no JSON object"));
  return std::move(*tree);
}

void EditedFiles::store(const std::string& path, const SourceTree& tree) {
  Result<std::string, Diagnostics> text = format(tree, path);
  if (!text) throw Refusal(text.error().front().message);
  edited_[identify(path)] = {path, std::move(*text)};
}

FileSet::FileSet(EditedFiles& files, const std::vector<std::string>& paths) : texts_(files) {
  for (const std::string& path : paths) read(path);
  for (size_t next = 0; next < files_.size(); ++next) {  // NOLINT(modernize-loop-convert): the list grows.
    File& file = files_[next];
    const auto follow = [&](std::span<SourceValue> uses) {
      for (const SourceValue& use : uses) {
        if (use.isText()) read(relativeTo(file.path, use.text()));
      }
    };
    for (SourceValue* source : behaviorsIn(file.tree.root)) {
      bySource_[source] = &behaviors_.emplace_back(Behavior{source, &file});
      follow(source->itemsOf("uses"));
    }
    follow(file.tree.root.itemsOf("uses"));
    for (SourceValue& step : file.tree.root.itemsOf("steps")) follow(step.itemsOf("reload"));
  }
  for (Behavior& behavior : behaviors_) behavior.uses = named(*behavior.file, behavior.source->itemsOf("uses"));
}

void FileSet::read(const std::string& path) {
  const auto [entry, isNew] = byIdentity_.try_emplace(texts_.identify(path));
  if (!isNew) return;
  try {
    entry->second = &files_.emplace_back(File{path, texts_.tree(path), {}});
    entry->second->before = onOneLine(entry->second->tree.root);
  } catch (const Refusal&) {
    if (files_.empty()) throw;
  }
}

FileSet::Behaviors FileSet::named(const File& file, std::span<SourceValue> uses) const {
  Behaviors found;
  for (const SourceValue& use : uses) {
    const File* used = use.isText() ? byIdentity_.at(texts_.identify(relativeTo(file.path, use.text()))) : nullptr;
    const auto behavior = bySource_.find(used != nullptr ? &used->tree.root : &use);
    if (behavior != bySource_.end()) found.push_back(behavior->second);
  }
  return found;
}

FileSet::Behaviors FileSet::inSightOf(Behaviors reached) {
  std::unordered_set<Behavior*> seen(reached.begin(), reached.end());
  for (size_t next = 0; next < reached.size(); ++next) {
    for (Behavior* used : reached[next]->uses) {
      if (seen.insert(used).second) reached.push_back(used);
    }
  }
  return reached;
}

FileSet::Behaviors FileSet::worldOf(File& file) const {
  const auto own = bySource_.find(&file.tree.root);
  return own != bySource_.end() ? inSightOf({own->second}) : worldOf(file, file.tree.root.itemsOf("uses"));
}

void FileSet::storeChanges() {
  for (const File& file : files_) {
    if (onOneLine(file.tree.root) != file.before) texts_.store(file.path, file.tree);
  }
}

}  // namespace etho::tools
