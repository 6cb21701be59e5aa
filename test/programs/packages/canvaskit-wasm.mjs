import CanvasKitInit from "canvaskit-wasm";

const kit = await CanvasKitInit();
const surface = kit.MakeSurface(64, 64);

export default function act(isMended) {
  const paint = new kit.Paint(); // leak
  surface.getCanvas().drawCircle(30, 30, 20, paint);
  const image = surface.makeImageSnapshot();
  image.encodeToBytes();
  image.delete();
  if (isMended) paint.delete();
}
