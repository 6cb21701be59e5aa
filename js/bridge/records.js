// Writes a recording's records as src/recording/records.h does, for a recording that C has done with.
import * as C from "../../dist/definitions.js";

/**
 * Continues a 32-bit FNV-1a hash.
 * @param {Uint8Array} bytes
 */
export function checksumOf(bytes, start = 0x811c9dc5) {
  let sum = start;
  for (let i = 0; i < bytes.length; i++) sum = Math.imul(sum ^ bytes[i], 0x01000193);
  return sum;
}

/**
 * @param {number} kind
 * @param {Uint8Array} [content]
 */
export function recordOf(kind, content = new Uint8Array()) {
  const tailAt = C.EMHEAP_RECORD_HEAD_SIZE + content.length;
  const bytes = new Uint8Array(tailAt + C.EMHEAP_RECORD_TAIL_SIZE);
  const view = new DataView(bytes.buffer);
  bytes[0] = kind;
  view.setUint32(C.EMHEAP_RECORD_SIZE_OFFSET, content.length, true);
  const ofHead = checksumOf(bytes.subarray(0, C.EMHEAP_RECORD_CHECK_OFFSET));
  bytes[C.EMHEAP_RECORD_CHECK_OFFSET] = ofHead;
  bytes.set(content, C.EMHEAP_RECORD_HEAD_SIZE);
  view.setUint32(tailAt, checksumOf(content, ofHead), true);
  return bytes;
}
