// Loads a mailbox, searches it, and then frees the messages' bodies to save memory. The argument is
// the size of a body in bytes.
#include <emheap.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
  MESSAGES = 2000,
  DEFAULT_BODY_BYTES = 4000,
  MOST_MATCHES = 250,
};

// 100 bytes in wasm32.
typedef struct Message {
  struct Message *next;
  char *body;
  char subject[92];
} Message;

static Message *inbox;

static char *read_body(size_t bytes) {
  char *body = calloc(1, bytes);
  if (!body) {
    exit(EXIT_FAILURE);
  }
  return body;
}

static void load_message(int number, size_t body_bytes) {
  Message *message = calloc(1, sizeof *message);
  if (!message) {
    exit(EXIT_FAILURE);
  }
  snprintf(message->subject, sizeof message->subject, "Invoice %d", number);
  message->body = read_body(body_bytes);
  message->next = inbox;
  inbox = message;
}

static int search(const char *word) {
  const Message **matches = (const Message **)calloc(MOST_MATCHES, sizeof *matches);
  int count = 0;
  for (const Message *m = inbox; m && matches && count < MOST_MATCHES; m = m->next) {
    if (strstr(m->subject, word)) {
      matches[count++] = m;
    }
  }
  return count; // The bug: matches is not freed.
}

static void free_bodies(void) {
  for (Message *m = inbox; m; m = m->next) {
    free(m->body);
    m->body = NULL;
  }
}

int main(int argc, char **argv) {
  const size_t body_bytes = argc > 1 ? strtoul(argv[1], NULL, 10) : DEFAULT_BODY_BYTES;
  for (int number = 0; number < MESSAGES; number++) {
    load_message(number, body_bytes);
  }
  emheap_mark("loaded");
  printf("%d matches\n", search("Invoice 19"));
  emheap_mark("searched");
  free_bodies();
  emheap_mark("trimmed");
}
