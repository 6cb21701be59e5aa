// Things that can leak outside malloc, and blocks that have C++ types.
#include <GLES2/gl2.h>
#include <emscripten.h>
#include <emscripten/bind.h>
#include <memory>

struct Tile {
  char pixels[64] = {};
};

struct Sprite {
  char pixels[128] = {};
};

struct Shape {
  virtual ~Shape() = default;
};

// With its pointer to the virtual table, it is 40 bytes long.
struct Circle : Shape {
  char style[36] = {};
};

Shape *selection;

static void select_circle() { selection = new Circle; }

static std::shared_ptr<Sprite> make_sprite() { return std::make_shared<Sprite>(); }

static void keep_value(emscripten::val value) { value.release_ownership(); }

// Node has no WebGL, so this stands in for a context.
EM_JS(void, fake_webgl, (), { GLctx = {createTexture : Object}; });

static void make_textures() {
  GLuint textures[2];
  fake_webgl();
  glGenTextures(2, textures);
}

EMSCRIPTEN_BINDINGS(outside) {
  emscripten::class_<Tile>("Tile").constructor<>();
  emscripten::class_<Sprite>("Sprite").smart_ptr<std::shared_ptr<Sprite>>("SharedSprite");
  emscripten::function("selectCircle", &select_circle);
  emscripten::function("makeSprite", &make_sprite);
  emscripten::function("keepValue", &keep_value);
  emscripten::function("makeTextures", &make_textures);
}
