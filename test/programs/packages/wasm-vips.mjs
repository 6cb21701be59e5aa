import Vips from "wasm-vips";

const vips = await Vips({ dynamicLibraries: [] });

export default function act() {
  vips.Image.black(8, 8).delete();
}
