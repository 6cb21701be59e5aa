import * as mupdf from "mupdf";

const pixmaps = [];

export default function act(isMended) {
  pixmaps.push(new mupdf.Pixmap(mupdf.ColorSpace.DeviceRGB, [0, 0, 80, 80], false)); // leak
  pixmaps.at(-1).clear(255);
  if (isMended) pixmaps.pop().destroy();
}
