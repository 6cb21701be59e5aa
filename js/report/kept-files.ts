// Remembers the files that the user has opened, each set under an id that is in the page's state. Back
// and Forward can return to any of them. A reload can return to the latest, if it fits the tab's storage.
import { fromBase64 } from "./payload.ts";

const KEY = "emheap files";

// Browsers give a tab about 5 MB of text.
const MOST_STORED_BYTES = 3.5 * 2 ** 20;

const kept = new Map<string, File[]>();

const asBase64 = (file: File) =>
  new Promise<string>((done, fail) => {
    const reader = new FileReader();
    reader.onload = () => done(String(reader.result).replace(/^.*,/, ""));
    reader.onerror = fail;
    reader.readAsDataURL(file);
  });

/** Returns the files' id. */
export async function keep(files: File[]): Promise<string> {
  const id = String(Date.now());
  kept.set(id, files);
  if (files.reduce((sum, { size }) => sum + size, 0) > MOST_STORED_BYTES) return id;
  try {
    const texts = await Promise.all(files.map(async (file) => [file.name, await asBase64(file)]));
    sessionStorage.setItem(KEY, JSON.stringify({ [id]: texts }));
  } catch {
    // The storage is full or turned off. After a reload, recall() says what to do.
  }
  return id;
}

export function recall(id: string): File[] {
  try {
    const stored = (): [string, string][] => JSON.parse(sessionStorage.getItem(KEY) ?? "")[id];
    return kept.get(id) ?? stored().map(([name, text]) => new File([fromBase64(text)], name));
  } catch {
    throw new Error("this view is of other files than the report's own. Open them again.");
  }
}
