#include "runtime/code/kernel.hpp"

#include <algorithm>

#include <span>

#include "schema/text.hpp"

namespace etho {
namespace {

size_t widthOf(std::span<const Type> types) {
  size_t width = 0;
  for (const Type type : types) width += type.width();
  return width;
}

template <class Work>
void keepingFault(HostLink& host, Work work) {
  try {
    work();
  } catch (...) {
    host.fault = currentFault();
  }
}

}  // namespace

void KernelCall::fail(std::string_view message) const {
  if (!host->fault) host->fault.emplace(ErrorCode::HostError, printable(message));
}

void KernelCall::setText(Slot& owner, std::string_view text) const {
  keepingFault(*host, [&] { heap->replace(owner, text); });
}

void KernelCall::setValue(Slot& owner, const Value& value) const {
  keepingFault(*host, [&] {
    heap->release(std::exchange(owner, 0));
    heap->store(value, value.type(), &owner);
  });
}

void Kernel::findReferences() {
  const auto owns = [](Type output) { return !output.references().empty(); };
  allocates = !isLatent && std::any_of(outputs.begin(), outputs.end(), owns);
  uint32_t first = 0;
  for (const Type input : inputs) {
    for (const uint16_t slot : input.references()) referenceInputs.push_back(first + slot);
    first += input.width();
  }
}

Value HostCall::input(size_t index) const {
  return read(kernel_.inputs[index], widthOf(std::span(kernel_.inputs).first(index)));
}

Value HostCall::output(size_t index) const {
  return read(kernel_.outputs[index], widthOf(kernel_.inputs) + widthOf(std::span(kernel_.outputs).first(index)));
}

Value HostCall::read(Type type, size_t firstSlot) const {
  ValueSlots slots;
  for (int i = 0; i < type.width(); ++i) slots[i] = call_.arguments[firstSlot + i];
  return Heap::load(type, slots.data());
}

void HostCall::setOutput(size_t index, const Value& value) const {
  if (kernel_.isLatent) return fail("a latent node gives its outputs when it is completed");
  if (index >= kernel_.outputs.size()) return fail(concat("the node has no output ", index));
  const Type type = kernel_.outputs[index];
  if (!value.fits(type)) return fail(concat("the host gave ", withArticle(value.type()), " for ", withArticle(type)));
  const size_t first = widthOf(kernel_.inputs) + widthOf(std::span(kernel_.outputs).first(index));
  if (type.isReference()) return call_.setValue(call_.arguments[first], value);
  ValueSlots slots;
  call_.heap->store(value, type, slots.data());
  for (int i = 0; i < type.width(); ++i) call_.arguments[first + i] = slots[i];
}

void HostCall::clearOutputs() const {
  for (size_t i = 0; !kernel_.isLatent && i < kernel_.outputs.size(); ++i)
    setOutput(i, Value::defaultOf(kernel_.outputs[i]));
}

}  // namespace etho
