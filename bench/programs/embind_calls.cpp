// What embind_calls.js calls in a loop. Each call allocates, so each is an entry that costs a
// capture.
#include <emscripten/bind.h>

#include <string>
#include <vector>

class Label {
public:
  explicit Label(int size) : glyphs_(size) {}
  std::string describe(const std::string &prefix) const {
    return prefix + " has this many glyphs: " + std::to_string(glyphs_.size());
  }

private:
  std::vector<int> glyphs_;
};

EMSCRIPTEN_BINDINGS(labels) {
  emscripten::class_<Label>("Label").constructor<int>().function("describe", &Label::describe);
}
