// Text and byte arrays, as they pass to and from linear memory.

/**
 * @param {Uint8Array} bytes
 * @returns {string}
 */
export function decodeText(bytes) {
  // A copy, because TextDecoder rejects views of shared memory.
  return new TextDecoder().decode(bytes.slice());
}

/**
 * Writes as many whole characters as fit, and a zero byte. Returns the size without that.
 * @param {Uint8Array} target
 * @param {string} text
 * @returns {number}
 */
export function encodeText(target, text) {
  const bytes = new TextEncoder().encode(text);
  let size = Math.min(bytes.length, target.length - 1);
  while (size < bytes.length && (bytes[size] & 0xc0) === 0x80) size--;
  target.set(bytes.subarray(0, size));
  target[size] = 0;
  return size;
}

/**
 * @param {Uint8Array[]} pieces
 * @returns {Uint8Array<ArrayBuffer>}
 */
export function joinBytes(pieces) {
  const whole = new Uint8Array(pieces.reduce((size, piece) => size + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
