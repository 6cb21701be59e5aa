#include "symbolize/rust_names.h"
#include "unit.h"

#define HASH "::h0123456789abcdef"

static void test_demangling(void) {
  static const char *const CASES[][2] = {
      {"app::main" HASH, "app::main"},
      {"app::main::_$u7b$$u7b$closure$u7d$$u7d$" HASH, "app::main::{{closure}}"},
      {"_$LT$$RF$app..Map$LT$K$C$$BP$mut$u20$V$GT$$u20$as$u20$core..Eq$GT$::eq" HASH,
       "<&app::Map<K,*mut V> as core::Eq>::eq"},
      {"app::drop$LT$$LP$$RP$$GT$" HASH, "app::drop<()>"},
      {"app::gr$uf6$$udf$e_$u6e2c$$u20000$" HASH, "app::größe_測𠀀"},
      {"app::_private$u$$u110000$$" HASH, "app::_private$u$$u110000$$"},
      {"cpp::h0123456789abcdef(int)", "cpp::h0123456789abcdef(int)"},
      {"a..b::h0123456789abcdeg", "a..b::h0123456789abcdeg"},
      {"", ""},
  };
  emheap_buffer scratch = {0};
  for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
    emheap_string name = emheap_demangle_rust(emheap_string_of(CASES[i][0]), &scratch);
    CHECK(emheap_string_equals(name, emheap_string_of(CASES[i][1])));
  }
  emheap_buffer_free(&scratch);
}

static void test_whose_code(void) {
  static const char *const LIBRARY[] = {
      "alloc::vec::Vec<T,A>::push",
      "<alloc::vec::Vec<app::Page>>::push",
      "core::ptr::drop_in_place<(app::Page,fn() -> (u8,))>",
      "<alloc::vec::Vec<T,A> as core::clone::Clone>::clone",
      "<T as alloc::vec::spec_from_elem::SpecFromElem>::from_elem",
      "<&mut [u8] as std::io::Write>::write",
      "hashbrown::raw::RawTable<T,A>::reserve_rehash",
      "__rustc::__rust_alloc",
      "__rust_alloc",
  };
  static const char *const OWN[] = {
      "app::Notebook<alloc::string::String>::open",
      "<app::Title as core::clone::Clone>::clone",
      "<alloc::string::String as app::Render>::render",
      "<T as app::Render>::render",
      "allocator::grow",
      "core::Engine::load(int)",
      "void core::load<int>(int)",
      "core::operator<(core::Id, core::Id)",
      "core::Id::operator->() const",
      "core",
  };
  for (size_t i = 0; i < sizeof LIBRARY / sizeof *LIBRARY; i++) {
    CHECK(emheap_is_library_name(emheap_string_of(LIBRARY[i])));
  }
  for (size_t i = 0; i < sizeof OWN / sizeof *OWN; i++) {
    CHECK(!emheap_is_library_name(emheap_string_of(OWN[i])));
  }
}

int main(void) {
  test_demangling();
  test_whose_code();
  return 0;
}
