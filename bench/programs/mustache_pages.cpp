// Renders invoices from a template.
#include <cstdio>
#include <cstdlib>
#include <kainjow/mustache.hpp>
#include <string>

using kainjow::mustache::data;

static size_t render(int invoice) {
  kainjow::mustache::mustache page(
      "<h1>Invoice for "
      "{{customer.name}}</h1><table>{{#items}}<tr><td>{{title}}</td><td>{{price}}</"
      "td>{{#late}}<td>overdue</td>{{/late}}</tr>{{/items}}</table>");
  data items(data::type::list);
  for (int i = 0; i < 50; i++) {
    data item("title", "Nuts & bolts, crate number " + std::to_string(invoice + i));
    item.set("price", std::to_string(i * 37 % 1000));
    item.set("late", data(i % 3 == 0));
    items.push_back(item);
  }
  data all("items", items);
  all.set("customer", data("name", "Customer <" + std::to_string(invoice) + ">"));
  return page.render(all).size();
}

int main(int argc, char **argv) {
  size_t total = 0;
  for (long left = 100 * std::strtol(argv[argc - 1], nullptr, 10); left > 0; left--) {
    total += render(static_cast<int>(left));
  }
  std::printf("%zu\n", total);
}
