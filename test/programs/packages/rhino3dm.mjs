import rhino3dm from "rhino3dm";

const rhino = await rhino3dm();

export default function act(isMended) {
  const sphere = new rhino.Sphere([1, 2, 3], 4); // leak
  sphere.toBrep().delete();
  if (isMended) sphere.delete();
}
