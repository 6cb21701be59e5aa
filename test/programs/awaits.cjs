// node awaits.cjs APP: allocates in a function that others await. APP is library.c.
async function load(app, size) {
  await Promise.resolve();
  app._leak(size); // allocates
}

async function open(app) {
  await load(app, 1000); // awaits load
}

async function poll(app, turns) {
  await load(app, 10); // each turn
  if (turns > 1) await poll(app, turns - 1); // again
}

async function main(app) {
  await open(app); // alone
  await Promise.all([load(app, 300), load(app, 300)]); // together
  await poll(app, 20); // a loop
}

require(process.argv[2])().then(main);
