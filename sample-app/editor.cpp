// Darkroom, a small photo editor. It has one leak, and nothing in it knows about emheap.
#include <emscripten/bind.h>

#include <deque>
#include <map>
#include <string>

#include "image.h"

class Editor {
public:
  Editor() { paintLandscape(image_); }

  void apply(const std::string &filter) {
    remember();
    filters_.at(filter)(image_);
  }

  void undo() {
    if (canUndo()) {
      image_ = std::move(history_.back());
      history_.pop_back();
    }
  }

  bool canUndo() const { return !history_.empty(); }

  emscripten::val pixels() const {
    return emscripten::val(
        emscripten::typed_memory_view(image_.bytes().size(), image_.bytes().data()));
  }

private:
  static constexpr size_t undoSteps = 3;

  __attribute__((noinline)) void remember() {
    if (history_.size() == undoSteps) {
      history_.pop_front();
    }
    history_.push_back(image_);
  }

  Image image_;
  std::deque<Image> history_;
  std::map<std::string, void (*)(Image &)> filters_ = {
      {"blur", filters::blur}, {"sharpen", filters::sharpen},       {"warm", filters::warm},
      {"cool", filters::cool}, {"monochrome", filters::monochrome}, {"vignette", filters::vignette},
  };
};

EMSCRIPTEN_BINDINGS(darkroom) {
  emscripten::class_<Editor>("Editor")
      .constructor()
      .function("apply", &Editor::apply)
      .function("undo", &Editor::undo)
      .function("canUndo", &Editor::canUndo)
      .function("pixels", &Editor::pixels);
}
