// hot_loop.cjs APP CALLERS SCENARIO: eleven cycles of many tidy calls, and what the scenario adds.
// Every block has the same wasm stack. Prints how often the JS engine was asked for a stack.
const [script, callers, scenario] = process.argv.slice(2);
const STEPS = callers === "all" ? 2000 : 20_000;

// The clock is the program's own: a step takes 1 µs, and a capture 30 µs.
let captures = 0;
let steps = 0;
performance.now = () => 0.001 * steps + 0.03 * captures;
globalThis.Error = new Proxy(Error, {
  construct: (target, parameters) => {
    captures++;
    return Reflect.construct(target, parameters);
  },
});

let seed = 1;
const random = () => {
  seed = (seed * 48271) % 2147483647;
  return seed / 2147483647;
};

async function main() {
  const app = await require(script)();
  app.emheap.setCallers(callers);
  const kept = Array.from({ length: 50 }, () => app._leak(16));
  const replace = (i) => {
    app._release(kept[i]);
    kept[i] = app._leak(16);
  };
  const lose = () => app._leak(24); // loses one in a thousand
  const loseMore = () => app._leak(40); // loses as many
  const SCENARIOS = {
    tidy: () => {},
    cache: () => steps % 700 === 0 && replace((steps / 700) % kept.length),
    periodic: () => steps % 1000 === 0 && lose(),
    random: () => random() < 0.001 && lose(),
    late: () => steps > 5 * STEPS && steps % 1000 === 0 && lose(),
    two: () => steps % 500 === 0 && (steps % 1000 === 0 ? lose() : loseMore()),
    rare: () => steps % STEPS === STEPS / 2 && app._leak_many(1, 8), // has a stack of its own
  };
  for (let cycle = 0; cycle < 11; cycle++) {
    for (let i = 0; i < STEPS; i++) {
      steps++;
      app._release(app._leak(8));
      for (const part of parts) SCENARIOS[part]();
    }
    app.emheap.mark("cycle");
  }
  console.log(captures);
}

const parts = scenario.split("+");
main();
