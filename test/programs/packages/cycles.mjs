// node cycles.mjs NAME [mended]: runs NAME.mjs in marked cycles. Each of those files loads one
// published package, and exports an action that leaks at the line marked "leak" unless it is mended.
const [name, mended] = process.argv.slice(2);
const { default: act } = await import(`./${name}.mjs`);
for (let cycle = 0; cycle < 12; cycle++) {
  await act(mended !== undefined);
  globalThis.emheap?.mark("cycle");
}
process.exit();
