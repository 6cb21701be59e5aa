// Leaks in the shapes that C programs have. Each line that a finding must name has a comment
// "finding: BYTES BLOCKS" with its figures for a cycle.
#include <emscripten.h>
#include <stdlib.h>
#include <string.h>

#include "keep.h"

// An allocation wrapper, which every other function here uses.
FRAME static void *xmalloc(size_t size) {
  void *block = malloc(size);
  keep(block);
  return block;
}

// An object of three blocks, from a factory that nothing else calls.
typedef struct {
  char *title, *text, *footer;
} document;

FRAME static char *read_text(void) { return xmalloc(300); }

FRAME static document *document_create(void) {
  document *made = xmalloc(sizeof *made);
  made->title = xmalloc(20);
  made->text = read_text();
  return made;
}

FRAME static void document_set_footer(document *of) { of->footer = xmalloc(40); }

FRAME static void print_preview(void) {
  document *preview = document_create(); // finding: 372 4
  document_set_footer(preview);
}

// Two leaks that share a helper, which a third caller uses well.
FRAME static char *label(void) { return xmalloc(50); }

FRAME static void show_tooltip(void) { keep(label()); } // finding: 50 1

FRAME static void show_status(void) {
  for (int i = 0; i < 3; i++) {
    keep(label()); // finding: 150 3
  }
}

FRAME static void show_menu(void) { free(label()); }

// Two leaks that share a factory, which no caller uses well.
FRAME static void *make_buffer(void) { return xmalloc(700); }

FRAME static void play_sound(void) { keep(make_buffer()); } // finding: 700 1

FRAME static void play_music(void) { keep(make_buffer()); } // finding: 700 1

// One leak, which two callers reach.
FRAME static void flush_queue(void) { keep(xmalloc(11)); } // finding: 22 2

FRAME static void on_key(void) { flush_queue(); }

FRAME static void on_click(void) { flush_queue(); }

// A leak on an error path, in a function that other calls leave cleanly.
FRAME static int parse_header(int is_valid) {
  char *line = xmalloc(90); // finding: 90 1
  if (!is_valid) {
    return 0;
  }
  free(xmalloc(8));
  free(line);
  return 1;
}

// Two leaks in one function. The first has the remains of a pointer into the second.
FRAME static void draw_frame(void) {
  char **scratch = (char **)xmalloc(3000);
  scratch[100] = (char *)scratch + 1500;
  free(keep((void *)scratch));
  keep(xmalloc(1000)); // finding: 1000 1
  keep(xmalloc(2000)); // finding: 2000 1
}

// An object that is freed without one of its members.
typedef struct {
  char *pixels;
} image;

FRAME static image *image_new(void) {
  image *made = xmalloc(sizeof *made);
  made->pixels = xmalloc(4000); // finding: 8000 2
  return made;
}

FRAME static void show_icon(void) { free(image_new()); }

FRAME static void show_photo(void) { free(image_new()); }

// A buffer that two callers make longer, through a helper that also builds short-lived text.
typedef struct {
  char *bytes;
  size_t size;
} text;

FRAME static void text_extend(text *of) {
  of->size += 64;
  of->bytes = keep(realloc(of->bytes, of->size));
}

static text journal;

FRAME static void write_journal(void) { text_extend(&journal); } // finding: 128 0

FRAME static void write_title(void) {
  text title = {0};
  text_extend(&title);
  free(title.bytes);
}

// An entry of a list that is never cleared, and its text.
typedef struct entry {
  struct entry *next;
  char *key;
} entry;

static entry *words;

FRAME static void index_word(void) {
  entry *added = xmalloc(sizeof *added); // finding: 13 2
  added->key = strdup("word");
  added->next = words;
  words = keep(added);
}

// A recursive helper, whose result leaks where it is deeper than any that is freed.
// NOLINTBEGIN(misc-no-recursion)
typedef struct tree {
  struct tree *left, *right;
} tree;

FRAME static tree *subtree(int depth) {
  tree *top = xmalloc(sizeof *top);
  top->left = depth > 0 ? subtree(depth - 1) : NULL;
  top->right = depth > 0 ? subtree(depth - 1) : NULL;
  return top;
}
// NOLINTEND(misc-no-recursion)

FRAME static void lay_out(void) { keep(subtree(3)); } // finding: 120 15

FRAME static void hit_test(void) { free(subtree(0)); }

EMSCRIPTEN_KEEPALIVE void one_cycle(void) {
  print_preview();
  show_tooltip();
  show_status();
  show_menu();
  play_sound();
  play_music();
  on_key();
  on_click();
  parse_header(1);
  parse_header(0);
  draw_frame();
  index_word();
  lay_out();
  hit_test();
  show_icon();
  show_photo();
  write_journal();
  write_title();
  write_journal();
}

// Two functions that leak their scratch space, with the stacks of a helper and of a factory.
FRAME static void parse_flags(int is_valid) {
  char *copy = keep(xmalloc(512)); // at fault
  if (is_valid) {
    free(copy);
  }
}

FRAME static void create_account(void) { keep(xmalloc(24)); } // at fault

EMSCRIPTEN_KEEPALIVE void misleading_cycle(void) {
  parse_flags(1);
  parse_flags(0);
  create_account();
  create_account();
}
