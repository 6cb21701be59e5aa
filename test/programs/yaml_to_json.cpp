// Uses two real libraries, and makes each throw. Every build allocates for the same reasons.
#include <cstdio>
#include <nlohmann/json.hpp>
#include <string>
#include <yaml-cpp/yaml.h>

using nlohmann::json;

static const char *const DOCUMENT = R"(
defaults: &defaults
  adapter: a name that is too long for a short string
  hosts: [first.example, second.example, {port: 8080, secure: true}]
stages:
  - name: "the \"first\" stage, which is quoted"
    settings: *defaults
  - ? a complex key
    : |
      a literal block
      of two lines
  - !tagged 'one more entry, with a tag'
)";

static json convert(const YAML::Node &node) {
  json result;
  if (node.IsScalar()) {
    result = node.as<std::string>();
  }
  for (const auto &item : node) {
    if (node.IsMap()) {
      result[item.first.as<std::string>()] = convert(item.second);
    } else {
      result.push_back(convert(item));
    }
  }
  return result;
}

template <typename Parse> static std::string complaint(Parse parse) {
  try {
    parse();
  } catch (const std::exception &error) {
    return error.what();
  }
  return "";
}

int main() {
  YAML::Node document = YAML::Load(DOCUMENT);
  document["added"]["list"].push_back("a value that the program has added");
  const json converted = convert(YAML::Clone(document));
  json changed = json::parse(converted.dump(2));
  changed["stages"][0]["name"] = "the same stage, under another name";
  const json patch = json::diff(converted, changed);
  std::printf("%d %zu\n", converted.patch(patch) == changed, YAML::Dump(document).size());
  std::puts(complaint([] { return YAML::Load("a: [b, {c: d]"); }).c_str());
  std::puts(complaint([] { return json::parse(R"({"a": [1, {"b": ]})"); }).c_str());
}
