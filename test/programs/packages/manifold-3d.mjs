import Module from "manifold-3d";

const manifold = await Module();
manifold.setup();

export default function act(isMended) {
  const ball = manifold.Manifold.sphere(1, 16);
  const cube = manifold.Manifold.cube([1, 1, 1]); // leak
  const rest = ball.subtract(cube);
  rest.volume();
  for (const each of isMended ? [ball, rest, cube] : [ball, rest]) each.delete();
}
