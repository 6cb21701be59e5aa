// A small editor, with a document, a pool of glyphs, and an edit that can leak.
#include <emheap.h>
#include <emscripten.h>
#include <stdlib.h>
#include <unistd.h>

enum { PAGES = 3, GLYPHS = 10, GLYPH_SIZE = 32 };

// It is 1,000 bytes long, and its link is at offset 8.
struct page {
  char heading[8];
  struct page *next;
  char text[988];
};

struct page *document;
char *title;
char *clipboard;
static char glyph_pool[GLYPHS][GLYPH_SIZE];
static int glyphs;

static inline __attribute__((always_inline)) void add_page(void) {
  struct page *page = calloc(1, sizeof *page);
  page->next = document;
  document = page;
}

static void load_font(void) {
  glyphs = emheap_heap_register("glyphs");
  for (int i = 0; i < GLYPHS; i++) {
    emheap_heap_alloc(glyphs, glyph_pool[i], GLYPH_SIZE);
  }
}

static void reserve_scratch(void) { sbrk(8192); }

EMSCRIPTEN_KEEPALIVE void open_document(void) {
  clipboard = calloc(1, 100);
  for (int i = 0; i < PAGES; i++) {
    add_page();
  }
  title = calloc(1, 70);
  load_font();
  reserve_scratch();
}

static void check_spelling(void) { free(malloc(5000)); }

static void forget_undo(void) { (void)calloc(1, 48); }

EMSCRIPTEN_KEEPALIVE void edit(int leaks) {
  check_spelling();
  if (leaks) {
    forget_undo();
  }
}

// Frees one page and four glyphs, and replaces the clipboard's 100 bytes with 200.
EMSCRIPTEN_KEEPALIVE void close_page(void) {
  clipboard = memset(realloc(clipboard, 200), 0, 200); // NOLINT: it cannot fail here
  struct page *page = document;
  document = page->next;
  free(page);
  for (int i = 0; i < 4; i++) {
    emheap_heap_free(glyphs, glyph_pool[i]);
  }
}
