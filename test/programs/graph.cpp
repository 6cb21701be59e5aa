// A heap whose graph is known. Each size is used once.
#include <emscripten.h>
#include <emscripten/bind.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "keep.h"

struct Shape {
  virtual ~Shape() = default;
};

struct Circle : Shape {
  void *pixels = nullptr;
  char rest[192] = {};
};

struct Node {
  Node *next;
  char rest[20];
};

struct Row {
  char pixels[300] = {};
};

struct Tile {
  Row row;
  Row *lendRow() { return &row; }
};

struct Sprite {
  char pixels[5000] = {};
};

Shape *scene;
Node *list;
char *cursor;

FRAME void *makePixels(size_t size) { return keep(std::calloc(1, size)); }
FRAME Node *makeNode() { return static_cast<Node *>(keep(std::calloc(1, sizeof(Node)))); }

// The pointer stays behind on the stack, below where the stack pointer returns to.
FRAME void loseChild() {
  void *volatile onStack[64] = {};
  auto *parent = static_cast<void **>(makePixels(16));
  onStack[0] = *parent = makePixels(7777);
  keep((void *)onStack);
  std::free(keep(static_cast<void *>(parent)));
}

FRAME void build(int nodes) {
  auto *circle = new Circle;
  circle->pixels = makePixels(40000);
  std::memcpy(circle->pixels, "a secret", sizeof "a secret");
  scene = circle;
  cursor = static_cast<char *>(makePixels(3333)) + 1500;
  for (int i = 0; i < nodes; i++) {
    Node *node = makeNode();
    node->next = list;
    list = node;
  }
  keep(static_cast<void *>(&scene));
  keep(static_cast<void *>(&cursor));
  loseChild();
}

FRAME void loseTwo() {
  makePixels(11);
  loseChild();
}

FRAME void notify(const emscripten::val &listener) { listener(std::make_shared<Sprite>()); }
FRAME void keepValue(const emscripten::val &value) { keep(new emscripten::val(value)); }

FRAME void writeLog(int number) {
  FILE *file = std::fopen(("/tmp/" + std::to_string(number) + ".log").c_str(), "w");
  if (!file) {
    std::abort();
  }
  std::fputs("0123456789", file);
  std::fclose(file);
}

EMSCRIPTEN_BINDINGS(test) {
  emscripten::class_<Tile>("Tile").constructor().function("lendRow", &Tile::lendRow,
                                                          emscripten::allow_raw_pointers());
  emscripten::class_<Row>("Row");
  emscripten::function("loseTwo", &loseTwo);
  emscripten::class_<Sprite>("Sprite").smart_ptr<std::shared_ptr<Sprite>>("SpritePointer");
  emscripten::function("build", &build);
  emscripten::function("notify", &notify);
  emscripten::function("keepValue", &keepValue);
  emscripten::function("writeLog", &writeLog);
}
