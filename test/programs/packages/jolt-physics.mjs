import initJolt from "jolt-physics";

const jolt = await initJolt();

export default function act(isMended) {
  const size = new jolt.Vec3(1, 2, 3); // leak
  jolt.destroy(new jolt.BoxShapeSettings(size));
  if (isMended) jolt.destroy(size);
}
