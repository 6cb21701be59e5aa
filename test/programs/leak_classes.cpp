// Leaks in the shapes that C++ behind embind has. leak_classes.cjs drives it. Each line that a
// finding must name has a comment "finding: BYTES BLOCKS" with its figures for a cycle.
#include <emscripten/bind.h>

#include <array>
#include <memory>
#include <vector>

#include "keep.h"

template <size_t Size> using Bytes = std::array<char, Size>;

namespace geo {

class Mesh {
public:
  void load() { faces = std::make_unique<Bytes<200>>(); }
  std::vector<int> indices() const { return std::vector<int>(5); }

private:
  std::unique_ptr<Bytes<400>> points = std::make_unique<Bytes<400>>();
  std::unique_ptr<Bytes<200>> faces;
};

// It is bound under another name.
struct TextureImpl {
  std::unique_ptr<Bytes<900>> pixels = std::make_unique<Bytes<900>>();
};

// Its constructor leaks, whether or not the object is deleted.
struct Light {
  Light() { keep(new Bytes<70>); } // finding: 140 2
  Bytes<16> color = {};
};

struct Box {
  Bytes<48> corners = {};
};

struct Scene {
  std::unique_ptr<TextureImpl> texture() const { return std::make_unique<TextureImpl>(); }
  Box *newBox() const { return new Box(box); }
  Box box;
};

} // namespace geo

// An object with members, a later line that fills it, and no delete.
FRAME void loadLevel() {
  auto *terrain = new geo::Mesh; // finding: 608 3
  terrain->load();
  keep(terrain);
}

// A member that its own line fills.
struct Layer {
  std::vector<char> mask;
};

FRAME void addLayer() {
  auto *layer = new Layer; // finding: 42 2
  layer->mask.resize(30);
  keep(layer);
}

// A cycle of shared pointers.
struct Node {
  std::shared_ptr<Node> other;
  Bytes<100> data = {};
};

FRAME void linkNodes() {
  auto parent = std::make_shared<Node>(); // finding: 240 2
  auto child = std::make_shared<Node>();
  parent->other = child;
  child->other = parent;
}

EMSCRIPTEN_BINDINGS(test) {
  using namespace emscripten;
  using namespace geo;
  class_<Mesh>("Mesh")
      .constructor()
      .function("load", &Mesh::load)
      .function("indices", &Mesh::indices);
  class_<TextureImpl>("Texture");
  class_<Light>("Light").constructor();
  class_<Box>("Box");
  class_<Scene>("Scene")
      .constructor()
      .function("texture", &Scene::texture)
      .function("newBox", &Scene::newBox, allow_raw_pointers())
      .property("box", &Scene::box);
  class_<std::vector<int>>("IntList");
  function("addLayer", &addLayer);
  function("newIndices", +[] { return geo::Mesh().indices(); });
  function("loadLevel", &loadLevel);
  function("linkNodes", &linkNodes);
}
