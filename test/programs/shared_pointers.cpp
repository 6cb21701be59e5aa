// embind frees a smart pointer that JS has dropped only when its finalizer runs.
#include <emscripten/bind.h>

#include <memory>

#include "keep.h"

struct Sprite {
  char pixels[5000];
};

struct Tile {
  char pixels[300];
};

FRAME std::shared_ptr<Sprite> makeSprite() { return std::make_shared<Sprite>(); }
FRAME void crash() { __builtin_trap(); }

EMSCRIPTEN_BINDINGS(test) {
  emscripten::class_<Sprite>("Sprite").smart_ptr<std::shared_ptr<Sprite>>("SpritePointer");
  emscripten::class_<Tile>("Tile").constructor();
  emscripten::function("makeSprite", &makeSprite);
  emscripten::function("crash", &crash);
}
