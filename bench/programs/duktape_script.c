// Runs a script that builds trees, strings and closures, and round-trips them through JSON.
#include <duktape.h>
#include <stdio.h>
#include <stdlib.h>

static const char SCRIPT[] =
    "(function (rounds) {"
    "  function tree(depth, name) {"
    "    if (depth === 0) return { name: name, tags: [name + '-a', name + '-b'] };"
    "    return { left: tree(depth - 1, name + 'l'), right: tree(depth - 1, name + 'r') };"
    "  }"
    "  function leaves(node, visit) {"
    "    if (node.name) visit(node); else { leaves(node.left, visit); leaves(node.right, visit); }"
    "  }"
    "  var total = 0;"
    "  for (var round = 0; round < rounds; round++) {"
    "    leaves(JSON.parse(JSON.stringify(tree(10, 'n' + round))), function (leaf) {"
    "      total += leaf.tags.map(function (tag) { return tag.toUpperCase(); }).join().length;"
    "    });"
    "  }"
    "  return total;"
    "})";

int main(int argc, char **argv) {
  duk_context *context = duk_create_heap_default();
  duk_eval_string(context, SCRIPT);
  duk_push_string(context, argc > 1 ? argv[1] : "1");
  duk_to_number(context, -1);
  duk_call(context, 1);
  puts(duk_to_string(context, -1));
  duk_destroy_heap(context);
  return 0;
}
