// Writes a save to a document or, without one, only hashes it. So the hash covers all that a save holds.
#pragma once

#include <string_view>
#include <unordered_map>
#include "runtime/save/digest.hpp"
#include "runtime/save/document.hpp"
#include "runtime/value/heap.hpp"

namespace etho {

class Writer {
 public:
  explicit Writer(Document* document) : document_(document) {}

  bool onlyHashes() const { return document_ == nullptr; }
  uint64_t hash() const { return digest_.value(); }

  void null() { onlyHashes() ? digest_.add(random::kStep) : document_->null(); }
  void boolean(bool value) { onlyHashes() ? digest_.add(toSlot(value)) : document_->boolean(value); }
  void integer(int64_t value) { onlyHashes() ? digest_.add(toSlot(value)) : document_->integer(value); }
  void count(uint64_t value) { integer(static_cast<int64_t>(value)); }
  void real(double value) { onlyHashes() ? digest_.addFloat(value) : document_->real(value); }
  void text(std::string_view value) { onlyHashes() ? digest_.addText(value) : document_->text(value); }

  // A text that, for one program, the number stands for.
  void symbol(uint64_t number, auto name) { onlyHashes() ? digest_.add(number) : document_->text(name()); }

  Writer& key(std::string_view name) {
    onlyHashes() ? digest_.add(name.size() << 8U | static_cast<uint8_t>(name[0])) : document_->key(name);
    return *this;
  }

  // The size need only be a guess.
  void list(size_t size, auto writeItems) {
    if (!onlyHashes()) document_->beginList(size);
    writeItems();
    end();
  }

  void listOf(const auto& all, auto writeItem) {
    list(all.size(), [&] { std::for_each(all.begin(), all.end(), writeItem); });
  }

  void object(auto writeMembers) {
    if (!onlyHashes()) document_->beginObject();
    writeMembers();
    end();
  }

  void objectsOf(const auto& all, auto writeMembers) {
    listOf(all, [&](const auto& item) { object([&] { writeMembers(item); }); });
  }

  void hashApart(auto addWords) {
    Digest apart;
    addWords(apart);
    digest_.add(apart.value());
  }

  // Writes a large value once, however often it is there. That keeps the save in proportion to the world's memory.
  void shared(Slot reference, auto write) {
    const auto known = shared_.find(reference);
    const uint64_t number = known != shared_.end() ? known->second : setAside(write);
    if (objectAt(reference)->references > 1) shared_.try_emplace(reference, number);
    object([&] { key("shared").count(number); });
  }

 private:
  void end() { onlyHashes() ? digest_.add(~random::kStep) : document_->end(); }

  uint64_t setAside(auto write) {
    if (onlyHashes()) {
      const Digest outer = std::exchange(digest_, {});
      write();
      return std::exchange(digest_, outer).value();
    }
    document_->beginShared();
    write();
    return document_->endShared();
  }

  Document* document_;
  Digest digest_;
  std::unordered_map<Slot, uint64_t> shared_;
};

}  // namespace etho
