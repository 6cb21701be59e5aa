// The files that the page shows: the report's own recording, or one or two that the user has opened.
import { useEffect, useMemo, useState } from "preact/hooks";
import { Analyzer } from "../analysis/analyzer.js";
import { isGzipped } from "../analysis/encoding.js";
import { sharedMetrics } from "../analysis/metrics.js";
import { LARGEST_FILE, ProfileFile } from "../analysis/profile-file.js";
import { parseLibrary } from "../analysis/suppressions.js";
import { buildIdOf } from "../analysis/symbols.js";
import type { SymbolFile } from "../analysis/types.js";
import { messageOf } from "../bridge/console.js";
import { inOrder } from "./file-order.ts";
import { keep, recall } from "./kept-files.ts";
import { follow, type Progress } from "./live.ts";
import { gunzip, type Payload, type Sources } from "./payload.ts";
import { type Change, FOR_OTHER_FILES, type State } from "./state.ts";

export interface OpenFiles {
  /** One, or two with the earlier first. None while they are being read. */
  files: ProfileFile[];
  /** What the order of two files was taken from. Undefined if the user chose it. */
  orderedBy?: string;
  sources: Sources;
  /** Only for the recording of `emheap run --live`. */
  progress?: Progress;
}

/**
 * Opens the profiles, with any symbol files among them, in a new analyzer. Its memory is then freed
 * once other files replace them.
 */
function openAll(
  { analyzerModule, about }: Payload,
  inputs: [string, Uint8Array][],
): ProfileFile[] {
  const symbols = new Map<string, SymbolFile>();
  const profiles = inputs.filter(([name, bytes]) => {
    const id = buildIdOf(bytes);
    if (id) symbols.set(id, { name, read: () => bytes });
    return !id;
  });
  if (profiles.length === 0) throw new Error("open a symbol file together with its profile.");
  if (profiles.length > 2) throw new Error("open one file, or two to compare them.");
  const analyzer = new Analyzer(analyzerModule, symbols);
  const libraries = about.libraries?.map((pattern) => parseLibrary(pattern, "--library"));
  const files = profiles.map(([name, bytes]) => new ProfileFile(analyzer, name, bytes));
  for (const file of files) file.addLibraries(libraries);
  return files;
}

async function read(file: File): Promise<[string, Uint8Array]> {
  const refusal = (why: string) => new Error(`cannot read ${file.name}: ${why}.`);
  if (file.size > LARGEST_FILE)
    throw refusal(`it is over the limit of ${LARGEST_FILE / 2 ** 20} MB`);
  const bytes = await file.arrayBuffer().catch(() => {
    throw refusal("it is a folder, or has been changed or moved since it was opened");
  });
  const content = new Uint8Array(bytes);
  if (!isGzipped(content)) return [file.name, content];
  const unpacked = await gunzip(content).catch(() => {
    throw refusal("it is a gzip file that is damaged or cut off");
  });
  return [file.name, unpacked];
}

async function openChosen(payload: Payload, chosen: File[]) {
  const files = openAll(payload, await Promise.all(chosen.map(read)));
  sharedMetrics(files);
  return inOrder(files);
}

function useOwnRecording(payload: Payload): OpenFiles {
  const { name, sources, isLive } = payload.about;
  const open = (bytes: Uint8Array) => openAll(payload, [[name, bytes]])[0];
  const [own, setOwn] = useState<OpenFiles>(() =>
    isLive
      ? { files: [], sources, progress: "live" }
      : { files: [open(payload.recording)], sources },
  );
  useEffect(() => {
    if (isLive) follow(open, (news) => setOwn((now) => ({ ...now, ...news })));
  }, []);
  return own;
}

/** Nothing in a recording says which source text it was built from, so only the same run will do. */
const isSameRun = (a: ProfileFile, b?: ProfileFile) =>
  a.startTime > 0 &&
  a.startTime === b?.startTime &&
  JSON.stringify(a.settings) === JSON.stringify(b.settings);

/** Returns the files, and the function that opens others. `onProblem` gets "" once that has worked. */
export function useOpenFiles(
  payload: Payload,
  state: State,
  change: Change,
  onProblem: (message: string) => void,
): [OpenFiles, (chosen: File[]) => void] {
  const own = useOwnRecording(payload);
  const [other, setOther] = useState<ReturnType<typeof inOrder> & { id: string }>();

  const open = async (chosen: File[]) => {
    try {
      const opened = await openChosen(payload, chosen);
      const id = await keep(chosen);
      setOther({ ...opened, id });
      change({ ...FOR_OTHER_FILES, files: id });
      onProblem("");
    } catch (error) {
      onProblem(messageOf(error));
    }
  };

  useEffect(() => {
    const id = state.files;
    if (!id || id === other?.id) return;
    let isWanted = true;
    const reopen = async () => {
      const opened = await openChosen(payload, recall(id));
      if (isWanted) setOther({ ...opened, id });
    };
    reopen().catch((error) => {
      if (!isWanted) return;
      onProblem(messageOf(error));
      change(FOR_OTHER_FILES, { quietly: true });
    });
    return () => {
      isWanted = false;
    };
  }, [state.files]);

  const { files, orderedBy } = useMemo(() => {
    if (other?.id !== state.files) return { files: [] };
    return state.swapped ? { files: other.files.toReversed(), orderedBy: undefined } : other;
  }, [other, state.files, state.swapped]);
  if (!state.files) return [own, open];
  const sources = files.every((file) => isSameRun(file, own.files[0])) ? own.sources : "other run";
  return [{ files, orderedBy, sources }, open];
}
