// The types of "emheap/test" for an ES module.
export * from "./test.cjs";
