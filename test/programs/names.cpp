#include <new>
#include <utility>

#include "keep.h"

namespace shop {
template <typename T> struct Basket {
  FRAME void add(int count, const char *) { keep(new T[count]); }
};

struct Item {
  virtual ~Item() = default;
  virtual void restock() = 0;
};

struct Apple : Item {
  FRAME void restock() override { keep(::operator new(2002)); }
};

struct alignas(256) Crate {
  char bytes[2304];
};

template <int... Numbers> FRAME void longName(std::integer_sequence<int, Numbers...>) {
  keep(new (std::nothrow) char[2003]);
}
} // namespace shop

extern "C" FRAME void größe_測定() { keep(new shop::Crate); }

FRAME void *operator""_bytes(unsigned long long size) { return keep(::operator new(size)); }

FRAME void awkward() __asm__("back\\slash \"quoted\"\t</script>");
void awkward() { keep(::operator new(2006)); }

int main() {
  shop::Basket<char>().add(2001, "");
  shop::Apple apple;
  static_cast<shop::Item *>(keep(&apple))->restock();
  shop::longName(std::make_integer_sequence<int, 2000>());
  größe_測定();
  2005_bytes;
  awkward();
}
