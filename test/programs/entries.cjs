// entries.cjs APP: enters a module many times from two lines, and prints how often the
// JS engine was asked for a stack.
async function main() {
  const app = await require(process.argv[2])();
  let captures = 0;
  globalThis.Error = new Proxy(Error, {
    construct: (target, parameters) => {
      captures++;
      return Reflect.construct(target, parameters);
    },
  });
  for (let i = 0; i < 5000; i++) {
    app._leak_many(3, 10); // even
    app._leak_many(3, 20); // odd
    app._leak_many(0, 0);
  }
  globalThis.kept = app;
  console.log(captures);
}

main();
