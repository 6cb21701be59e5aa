// Builds a document, then prints, parses, copies and diffs it. With -pthread, two threads each do
// that.
#include <cstdio>
#include <cstdlib>
#include <nlohmann/json.hpp>
#include <string>
#include <thread>

using nlohmann::json;

static size_t work(int round) {
  json document;
  for (int i = 0; i < 2000; i++) {
    document["users"].push_back({{"id", i},
                                 {"name", "the user with the number " + std::to_string(i * round)},
                                 {"roles", {"reader", "writer", i % 7}},
                                 {"address", {{"city", "Springfield"}, {"zip", i * 31 % 9973}}}});
  }
  json parsed = json::parse(document.dump());
  json changed = parsed;
  changed["users"][round]["name"] = "changed";
  return json::diff(parsed, changed).dump().size() + parsed["users"].size();
}

static size_t repeat(long rounds) {
  size_t total = 0;
  for (int round = 0; round < rounds; round++) {
    total += work(round);
  }
  return total;
}

int main(int argc, char **argv) {
  long rounds = argc > 1 ? std::strtol(argv[1], nullptr, 10) : 1;
#ifdef __EMSCRIPTEN_PTHREADS__
  std::thread second(repeat, rounds);
  std::printf("%zu\n", repeat(rounds));
  second.join();
#else
  std::printf("%zu\n", repeat(rounds));
#endif
}
