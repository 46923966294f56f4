// Replaces operator new, to count its calls. The forms for arrays call these.
#include "tests/unit/allocations.hpp"

#include <algorithm>
#include <cstdlib>
#include <new>

namespace {

thread_local uint64_t count = 0;

void* orThrow(void* memory) { return memory != nullptr ? memory : throw std::bad_alloc(); }

}  // namespace

uint64_t etho::test::allocationCount() { return count; }

void* operator new(size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++count;
  return std::malloc(std::max<size_t>(size, 1));
}

void* operator new(size_t size) { return orThrow(operator new(size, std::nothrow)); }

void* operator new(size_t size, std::align_val_t alignment) {
  ++count;
  const auto unit = static_cast<size_t>(alignment);
  return orThrow(std::aligned_alloc(unit, (std::max<size_t>(size, 1) + unit - 1) / unit * unit));
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, const std::nothrow_t& /*tag*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*size*/, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
