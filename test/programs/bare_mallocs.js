// Timers call malloc, so its stack has no other frame of the app's, in wasm or in JS.
Module.onRuntimeInitialized = () => {
  for (let i = 0; i < 10; i++) setTimeout(Module._malloc, 0, 100);
};
