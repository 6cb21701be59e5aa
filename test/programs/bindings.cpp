#include <emscripten.h>
#include <emscripten/bind.h>

#include <cstdlib>

#include "keep.h"

struct Point {
  char bytes[1000];
};

struct Shape {
  Point origin = {};
};

EM_JS_DEPS(for_em_js, "$stringToNewUTF8")
EM_JS(void, from_em_js, (), { _malloc(7001); })
extern "C" void from_library();

extern "C" EMSCRIPTEN_KEEPALIVE FRAME void leak(int size) { keep(std::malloc(size)); }

FRAME void callBack(const emscripten::val &callback) { callback(); }

FRAME void callOwnScripts() {
  from_em_js();
  from_library();
  EM_ASM(_malloc(7003));
  EM_ASM({
    function definedInEmAsm() { _malloc(7004); }
    definedInEmAsm();
  });
}

EMSCRIPTEN_BINDINGS(test) {
  emscripten::class_<Point>("Point");
  emscripten::class_<Shape>("Shape").constructor().property("origin", &Shape::origin);
  emscripten::function("callBack", &callBack);
  emscripten::function("callOwnScripts", &callOwnScripts);
}
