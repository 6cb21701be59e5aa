// The C++ half of a model viewer. It reads meshes and themes from JSON. Each of the app's
// five leaks has a comment, and so has its fix.
#include <emscripten/bind.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

using nlohmann::json;

struct Material {
  std::string name;
  std::vector<float> color;
};

static std::vector<Material> loadMaterials(const json &list) {
  std::vector<Material> materials;
  for (const json &each : list) {
    materials.push_back({each.at("name"), each.at("color")});
  }
  return materials;
}

class Mesh {
public:
  explicit Mesh(const std::string &text) : source(json::parse(text)) {
    source.at("positions").get_to(positions);
    materials = loadMaterials(source.at("materials"));
  }

  void subdivide() { normals.assign(4 * positions.size(), 0); }

  std::vector<float> bounds() const { return {positions.front(), positions.back()}; }

private:
  json source;
  std::vector<float> positions, normals;
  std::vector<Material> materials;
};

static json *theme;
static std::vector<std::string> history;

static void setTheme(const std::string &text) {
  // Fix: delete theme;
  theme = new json(json::parse(text)); // Leak 4: the old theme is not deleted.
}

static void beginEdit(const std::string &title) {
  std::string entry = "Undo the opening of " + title;
  history.push_back(std::move(entry)); // Leak 5: endEdits does not clear this.
}

static void endEdits() {
  // Fix: history.clear();
}

static std::string background() { return theme->at("background"); }

EMSCRIPTEN_BINDINGS(viewer) {
  emscripten::class_<Mesh>("Mesh")
      .constructor<std::string>()
      .function("subdivide", &Mesh::subdivide)
      .function("bounds", &Mesh::bounds);
  emscripten::register_vector<float>("FloatList");
  emscripten::function("setTheme", &setTheme);
  emscripten::function("background", &background);
  emscripten::function("beginEdit", &beginEdit);
  emscripten::function("endEdits", &endEdits);
}
