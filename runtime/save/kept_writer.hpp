// Writes values, machines, and the rest of what a world keeps by name.
#pragma once

#include <map>
#include "runtime/save/cells.hpp"
#include "runtime/save/writer.hpp"

namespace etho {

class KeptWriter {
 public:
  KeptWriter(Store& store, Writer& out) : store_(store), out_(out) {}

  // The members of an object that say what it is.
  void declare(const Kept& kept);

  // `now` is the time of its owner's clock.
  void write(const Kept& kept, Cells cells, Time now);
  void writeColumn(const Kept& kept, const Crowd& crowd, Time now);

  // All of them, each with its one value.
  void writeAll(const std::vector<Kept>& all, Cells cells, Time now);

  void instance(Instance instance);
  void state(const Machine& machine, StateId state);

  // Those of all the types declared so far.
  void writeStructs();

 private:
  void value(Type type, const Slot* slots);
  void fields(Type type, const Slot* slots);
  void contents(Type type, Slot reference);
  void machine(const Machine& machine, Cells cells, Time now);
  void noteStructs(Type type);

  Store& store_;
  Writer& out_;
  std::map<std::string, Type> structs_;
};

}  // namespace etho
