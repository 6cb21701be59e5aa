// Divides the variants of a test between `make test` and `make test-matrix`.
//
//     testVariants("realloc", { allocator: { test: ["dlmalloc"], matrix: ["emmalloc"] } }, body)
//
// defines "realloc: dlmalloc" under `make test`, and "realloc: emmalloc" under `make test-matrix`.
// The Makefile gives both targets every file that imports this one.
import { test as nodeTest } from "node:test";

const IS_MATRIX = process.env.EMHEAP_TEST_SUITE === "matrix";

// Room for emcc to build a variant of libc++ first.
const TIMEOUT = 600_000;

/** Link options. Users ship the default build, and only stacks=verify checks every stack. */
export const DEFAULT_AND_VERIFY = { test: [""], matrix: ["stacks=verify"] };
export const STACK_MODES = { test: ["stamped", "engine", "verify"] };
export const ALLOCATORS = { test: ["dlmalloc"], matrix: ["emmalloc", "mimalloc"] };
export const BROWSERS = { test: ["Chromium"], matrix: ["Firefox", "WebKit"] };
/** Those that `emheap run` can drive. */
export const RUN_BROWSERS = { test: ["Chromium"], matrix: ["Firefox"] };
export const JS_ENGINES = { test: ["Node", "Chromium"], matrix: ["Firefox", "WebKit"] };
export const OLDEST_EMSCRIPTEN = { matrix: ["the oldest Emscripten"] };
export const NEWEST_EMSCRIPTEN = { matrix: ["the newest Emscripten"] };

/** Node's `test`, for a test with no variants: `make test-matrix` does not repeat it. */
export function test(title, body) {
  if (!IS_MATRIX) nodeTest(title, body);
}

/** A slow test that only the matrix runs: a fuzzer, a limit, or a second look at a feature. */
export function matrixTest(title, body) {
  if (IS_MATRIX) nodeTest(title, { timeout: TIMEOUT }, body);
}

/**
 * Defines a test for each combination of the axes' values, which are strings. A combination with
 * any value from a `matrix` list belongs to the matrix. `body` gets the combination, then Node's
 * test context.
 */
export function testVariants(title, axes, body) {
  let variants = [{ values: {}, isMatrix: false }];
  for (const [name, { test = [], matrix = [] }] of Object.entries(axes)) {
    if (test.length + matrix.length === 0) throw new Error(`${title}: ${name} has no values`);
    variants = variants.flatMap(({ values, isMatrix }) =>
      [...test, ...matrix].map((value) => ({
        values: { ...values, [name]: value },
        isMatrix: isMatrix || matrix.includes(value),
      })),
    );
  }
  for (const { values } of variants.filter(({ isMatrix }) => isMatrix === IS_MATRIX)) {
    const label = Object.values(values).filter(Boolean).join(", ");
    nodeTest(label ? `${title}: ${label}` : title, { timeout: TIMEOUT }, (t) => body(values, t));
  }
}
