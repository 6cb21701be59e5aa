// What the page was made with. js/cli/report-page.js is the other side.

export type Sources = { name: string; lines: [number, string][] }[];

export interface About {
  name: string;
  /** null under --no-sources. */
  sources: Sources | null;
  isLive?: boolean;
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const native = Reflect.get(Uint8Array, "fromBase64");
  if (native) return native(text);
  const raw = atob(text);
  const bytes = new Uint8Array(raw.length);
  for (let i = 0; i < raw.length; i++) bytes[i] = raw.charCodeAt(i);
  return bytes;
}

export async function embedded(id: string): Promise<Uint8Array<ArrayBuffer>> {
  const packed = new Blob([fromBase64(document.getElementById(id)?.textContent ?? "")]);
  const stream = packed.stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
