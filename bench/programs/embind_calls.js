Module.onRuntimeInitialized = () => {
  const rounds = Number(process.argv[2]) * 10_000;
  let total = 0;
  for (let i = 0; i < rounds; i++) {
    const label = new Module.Label(1 + (i % 50));
    total += label.describe("the label").length;
    label.delete();
  }
  console.log(total);
};
