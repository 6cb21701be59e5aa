// Makes a random C program from a seed. program.h has the parts that every program shares.

const FUNCTIONS = 24;

/** Returns a function that gives whole numbers from 0 up to, but not including, its argument. */
export function seededRandom(seed) {
  let state = seed * 2654435761;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

export function generateProgram(seed) {
  const below = seededRandom(seed);
  const name = () => `step_${below(FUNCTIONS)}`;
  const size = () => 1 + below([16, 300, 70_000][below(3)]);
  const statements = [
    () => `replace(task, malloc(${size()}));`,
    () => `replace(task, calloc(${1 + below(9)}, ${size()}));`,
    () => `replace(task, aligned_alloc(64, ${64 * (1 + below(9))}));`,
    () => `resize(task, ${size()});`,
    () => "replace(task, NULL);",
    () => `fail(task, ${below(3)});`,
    () => `use_profiler(task, ${below(4)});`,
    () => "yield(task);",
    () => `if (next(task) % 16 == 0) mix(task, recurse(task, ${below(5000)}));`,
    () => `if (depth > 0) ${name()}(task, depth - 1);`,
    () => `if (depth > 0) ${name()}(task, depth - 1);`,
    () => `if (depth > 0) STEPS[next(task) % ${FUNCTIONS}](task, depth - 1);`,
    () => `if (depth > 0) call_through_js(${name()}, task, depth - 1);`,
    () => `for (int i = next(task) % 4; i > 0; i--) ${statement()}`,
    () => `if (next(task) % 3 == 0) { ${statement()} return; }`,
  ];
  const statement = () => statements[below(statements.length)]();
  const names = Array.from({ length: FUNCTIONS }, (_, i) => `step_${i}`);
  const body = () => Array.from({ length: 3 + below(5) }, () => `  ${statement()}`).join("\n");
  return [
    '#include "program.h"',
    `static step ${names.join(", ")};`,
    `static step *const STEPS[] = {${names.join(", ")}};`,
    ...names.map((each) => `static void ${each}(task_state *task, int depth) {\n${body()}\n}`),
    `static void work(task_state *task) { STEPS[next(task) % ${FUNCTIONS}](task, 4); }`,
    "",
  ].join("\n");
}
