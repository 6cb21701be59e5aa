import { MPEGDecoder } from "mpg123-decoder";

const decoder = new MPEGDecoder();
await decoder.ready;

export default function act() {
  decoder.decode(new Uint8Array(500));
}
