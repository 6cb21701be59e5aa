import { createRequire } from "node:module";

// Its loader asks fetch() for a data: URL, and its `then` never lets an `await` end.
const cv = createRequire(import.meta.url)("@techstark/opencv-js");
await new Promise((ready) => {
  cv.onRuntimeInitialized = ready;
});

export default function act(isMended) {
  const image = new cv.Mat(64, 64, cv.CV_8UC4, new cv.Scalar(1, 2, 3, 4));
  const gray = new cv.Mat();
  cv.cvtColor(image, gray, cv.COLOR_RGBA2GRAY);
  cv.GaussianBlur(gray, gray, new cv.Size(3, 3), 0);
  const copy = gray.clone(); // leak
  for (const each of isMended ? [image, gray, copy] : [image, gray]) each.delete();
}
