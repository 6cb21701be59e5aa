// Optimised C++ whose calls wasm-opt moves about. The tests find each line by its comment.
#include <cstdlib>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "keep.h"

struct Node {
  std::string text;
  std::vector<std::shared_ptr<Node>> children;
};

static void add_word(Node &node, const std::string &word) {
  if (word == "!") {
    throw std::runtime_error("a word that is not allowed"); // throws
  }
  node.text.append(word.size() * 100, '.'); // appends
}

FRAME static std::shared_ptr<Node> parse(std::istream &in) {
  auto node = std::make_shared<Node>(); // makes a node
  for (std::string word; in >> word && word != ")";) {
    if (word == "(") {
      auto child = parse(in);          // descends
      node->children.push_back(child); // adds a child
    } else {
      add_word(*node, word); // adds a word
    }
  }
  return node;
}

static std::map<int, std::shared_ptr<Node>> documents;

FRAME static void load(int id, const char *text) {
  std::istringstream in(text);
  try {
    auto root = parse(in);       // parses
    documents.emplace(id, root); // stores
  } catch (const std::runtime_error &) {
    keep(std::malloc(77)); // recovers
  }
}

// With an argument, it also throws and catches.
int main(int argc, char ** /*argv*/) {
  load(1, "a ( b )"); // loads the good one
  if (argc > 1) {
    load(2, "!"); // loads the bad one
  }
}
