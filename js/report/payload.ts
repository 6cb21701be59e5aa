// Unpacks the data that js/cli/report-page.js embeds in the page.

/** For each source file, the lines that the report carries, each with its number. */
export type Sources = { name: string; lines: [number, string][] }[];

export interface About {
  /** The recording's file name. */
  name: string;
  /** null under --no-sources. */
  sources: Sources | null;
  /** Whether the page is to fetch its recording from `emheap run --live`. */
  isLive?: boolean;
}

/** The bytes in the script element with this id, which holds them gzipped and as base64. */
export async function embedded(id: string): Promise<Uint8Array<ArrayBuffer>> {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const packed = new Uint8Array(text.length);
  // A plain loop, because Uint8Array.from() makes a call for each byte.
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}
