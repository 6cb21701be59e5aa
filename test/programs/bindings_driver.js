// Runs as a classic script in a page, and under Node.
globalThis.drive = async function drive(create) {
  const app = await create();
  function readsProperty(shape) {
    for (let i = 0; i < 50; i++) void shape.origin; // each read copies
  }
  function twoLines() {
    app._leak(2001); // first
    app._leak(2002); // second
  }
  function otherRoutes() {
    app.ccall("leak", null, ["number"], [3001]); // ccall
    app._malloc(3002); // direct
  }
  function inner() {
    app._leak(4001); // nested
  }
  function outer() {
    app.callBack(inner); // calls back
  }
  readsProperty(new app.Shape()); // reads
  twoLines();
  otherRoutes();
  outer();
  app.callOwnScripts();
  return app;
};
