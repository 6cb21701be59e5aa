// Stands for an embind package that was published without emheap.
#include <cstdlib>
#include <emscripten/bind.h>

namespace {

void *volatile latest;

struct Canvas {
  explicit Canvas(int size) : pixels(std::malloc(size)) {}
  Canvas(const Canvas &) = delete;
  ~Canvas() { std::free(pixels); }
  void addLayer(int size) {
    latest = std::malloc(size);
    layers++;
  }

  void *pixels;
  int layers = 0;
};

void scratch(int size) { latest = std::malloc(size); }

} // namespace

EMSCRIPTEN_BINDINGS(published) {
  emscripten::class_<Canvas>("Canvas").constructor<int>().function("addLayer", &Canvas::addLayer);
  emscripten::function("scratch", &scratch);
}
