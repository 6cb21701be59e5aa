// Unpacks the data that js/cli/report-page.js embeds in the page.

/** For each source file, the lines that the report carries, each with its number. */
export type SourceFiles = { name: string; lines: [number, string][] }[];

/** null under --no-sources, and "other run" for a file that the report's sources are not of. */
export type Sources = SourceFiles | null | "other run";

export interface About {
  /** The recording's file name. */
  name: string;
  /** null under --no-sources. */
  sources: SourceFiles | null;
  /** The patterns of --library. */
  libraries?: string[];
  /** Whether the page is to fetch its recording from `emheap run --live`. */
  isLive?: boolean;
}

export interface Payload {
  about: About;
  analyzerModule: WebAssembly.Module;
  recording: Uint8Array;
}

export function fromBase64(base64: string): Uint8Array<ArrayBuffer> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  // A plain loop, because Uint8Array.from() makes a call for each byte.
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

export async function gunzip(packed: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>> {
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/** The bytes in the script element with this id, which holds them gzipped and as base64. */
const embedded = (id: string) => gunzip(fromBase64(document.getElementById(id)?.textContent ?? ""));

export async function unpack(): Promise<Payload> {
  const [about, analyzerModule, recording] = await Promise.all([
    embedded("about").then((bytes) => JSON.parse(new TextDecoder().decode(bytes))),
    embedded("analysis").then(WebAssembly.compile),
    embedded("recording"),
  ]);
  return { about, analyzerModule, recording };
}
