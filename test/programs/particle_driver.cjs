require(process.argv[2])().then((app) => {
  globalThis.kept = app;
  function drawFrame() {
    return new app.Particle(); // never destroyed
  }
  for (let frame = 0; frame < 60; frame++) drawFrame();
});
