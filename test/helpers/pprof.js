import { succeed } from "./build.js";

/** What the real `go tool pprof -top` prints, as a map from each row's name to its figures. */
export async function pprofTop(file, ...flags) {
  const all = ["-top", "-nodefraction=0", "-nodecount=1000", "-unit=B", ...flags, file];
  const { stdout } = await succeed("go", ["tool", "pprof", ...all]);
  const rows = stdout.matchAll(/^ *(-?\d+)B? +\S+% +\S+% +(-?\d+)B? +\S+% +(.*)$/gm);
  const top = new Map([...rows].map(([, flat, all, name]) => [name, { flat: +flat, all: +all }]));
  return Object.assign(top, { text: stdout });
}
