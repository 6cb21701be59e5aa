// Converts text files as people save them (with a byte order mark, or as UTF-16 from PowerShell) to UTF-8.

/** @param {Uint8Array} bytes */
export const isGzipped = (bytes) => bytes[0] === 0x1f && bytes[1] === 0x8b;

/**
 * @param {Uint8Array} bytes
 * @returns {Uint8Array} UTF-8 with no byte order mark. Anything that is not text is left as it is.
 */
export function asUtf8(bytes) {
  const [first, second, third, fourth] = bytes;
  if (first === 0xef && second === 0xbb && third === 0xbf) return bytes.subarray(3);
  // Without a byte order mark, UTF-16 shows by two ASCII characters. One could be a wasm module's start.
  const isLittle =
    (first === 0xff && second === 0xfe) || (first > 0 && second === 0 && fourth === 0);
  const isBig = (first === 0xfe && second === 0xff) || (first === 0 && second > 0 && third === 0);
  if (!isLittle && !isBig) return bytes;
  return new TextEncoder().encode(new TextDecoder(isBig ? "utf-16be" : "utf-16le").decode(bytes));
}
