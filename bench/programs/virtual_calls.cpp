// The worst case for stamps: a tight loop of virtual calls, where one override could allocate.
#include <cstdio>
#include <cstdlib>
#include <vector>

struct Step {
  virtual ~Step() = default;
  virtual unsigned apply(unsigned value) = 0;
};

struct Add : Step {
  unsigned apply(unsigned value) override { return value + 7; }
};

struct Mix : Step {
  unsigned apply(unsigned value) override { return value ^ value >> 3; }
};

struct Log : Step {
  std::vector<unsigned> rare;
  unsigned apply(unsigned value) override {
    if (value % 1000003 == 0) {
      rare.push_back(value);
    }
    return value * 3;
  }
};

int main(int argc, char **argv) {
  const std::vector<Step *> steps = {new Add, new Mix, new Log, new Add};
  unsigned value = 1;
  for (long left = 1000000 * std::strtol(argv[argc - 1], nullptr, 10); left > 0; left--) {
    for (Step *step : steps) {
      value = step->apply(value);
    }
  }
  std::printf("%u\n", value);
}
