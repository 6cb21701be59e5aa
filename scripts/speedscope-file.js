/** One profile of a speedscope file, as a map from "root;…;leaf" to its weight. */
export function weightsByStack(file, index = 0) {
  const { samples, weights } = file.profiles[index];
  const name = (frame) => file.shared.frames[frame].name;
  return new Map(samples.map((sample, i) => [sample.map(name).join(";"), weights[i]]));
}
