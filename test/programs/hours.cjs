// Five hours pass on a clock of its own, in steps of six seconds.
const { writeFileSync } = require("node:fs");

let now = 0;
performance.now = () => now;
Date.now = () => now;

require(process.argv[2])().then((app) => {
  for (let step = 1; step <= 3000; step++) {
    now += 6000;
    app._leak(8);
    if (step === 700) app._release(app._leak(1e6));
    if (step % 600 === 0) app.emheap.mark("hour");
  }
  writeFileSync("hours.emheap", app.emheap.exportSnapshot("recording"));
});
