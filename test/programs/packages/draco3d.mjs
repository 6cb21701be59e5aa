import draco3d from "draco3d";

const draco = await draco3d.createEncoderModule({});
const points = Float32Array.from({ length: 300 }, (_, i) => (i * i) % 97);

export default function act(isMended) {
  const [builder, mesh] = [new draco.MeshBuilder(), new draco.Mesh()];
  builder.AddFacesToMesh(
    mesh,
    33,
    Uint32Array.from({ length: 99 }, (_, i) => i),
  );
  builder.AddFloatAttributeToMesh(mesh, draco.POSITION, 100, 3, points);
  const output = new draco.DracoInt8Array();
  const encoder = new draco.Encoder(); // leak
  if (encoder.EncodeMeshToDracoBuffer(mesh, output) === 0) throw new Error("Nothing was encoded.");
  for (const each of [builder, mesh, output]) draco.destroy(each);
  if (isMended) draco.destroy(encoder);
}
