// Reads saved values as the types that they have now. It recurses as deep as those are nested, which is bounded.
#pragma once

#include <deque>
#include <map>
#include "runtime/save/restoring.hpp"

namespace etho {

// How a value of one saved type is read.
struct Conversion {
  struct FieldSource {
    size_t index = 0;
    const Conversion* conversion = nullptr;  // Null if the field is new.
  };

  Type type;
  const Conversion* item = nullptr;  // Of a list.
  std::vector<FieldSource> fields;   // Of a struct, or of a map's entries.
  size_t savedFields = 0;
  std::vector<uint64_t*> losses;
};

class ValueReader {
 public:
  explicit ValueReader(Restoring& restoring);

  // Null if such values cannot be kept.
  const Conversion* conversion(std::string_view saved, Type type);

  // To slots that are all 0.
  void read(const Conversion& conversion, Part part, Slot* slots);

  // The value itself, if it is shared.
  Part follow(Part part) const;

  // Lets go of the values that it has kept for others to share.
  void finish();

 private:
  bool plan(std::string_view saved, Conversion& planned);
  void planStruct(Part savedFields, Conversion& planned);
  void readFields(const Conversion& conversion, Part part, Slot* slots);
  void readReference(const Conversion& conversion, Part part, Slot& slot);
  void readContents(const Conversion& conversion, Part part, Slot& slot);

  Restoring& restoring_;
  Heap& heap_;
  Part shared_;
  Directory<Part> structs_;
  std::deque<Conversion> conversions_;
  std::map<std::pair<std::string_view, std::string>, const Conversion*> planned_;
  std::map<std::pair<const Conversion*, size_t>, Slot> sharedValues_;
  std::map<std::string_view, Slot> texts_;
  std::map<const Conversion*, std::pair<Part, Slot>> lastValues_;
};

}  // namespace etho
