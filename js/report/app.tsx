// The top of the page: the header, the open files, the theme and the keyboard shortcuts.
import { useEffect, useErrorBoundary, useMemo, useState } from "preact/hooks";
import { Analyzer } from "../analysis/analyzer.js";
import { LARGEST_FILE, ProfileFile } from "../analysis/profile-file.js";
import { messageOf } from "../bridge/console.js";
import { Empty, type ViewProps } from "./components.tsx";
import { Explorer, VIEWS } from "./explorer.tsx";
import { follow } from "./live.ts";
import type { About } from "./payload.ts";
import { Selection } from "./selection.ts";
import { type Change, useFragment } from "./state.ts";
import { Summary } from "./summary.tsx";
import { Timeline } from "./timeline.tsx";

interface AppProps {
  about: About;
  analyzerModule: WebAssembly.Module;
  recording: Uint8Array;
}

/** Opens the files in a new analyzer, so that its memory is freed once other files replace them. */
function openAll(
  analyzerModule: WebAssembly.Module,
  inputs: [string, Uint8Array][],
): ProfileFile[] {
  const analyzer = new Analyzer(analyzerModule);
  return inputs.map(([name, bytes]) => new ProfileFile(analyzer, name, bytes));
}

/** Reads the files that the user picked or dropped. The older of two comes first. */
async function readChosen(list: FileList): Promise<[string, Uint8Array][]> {
  const chosen = [...list].sort(
    (a, b) => a.lastModified - b.lastModified || a.name.localeCompare(b.name),
  );
  if (chosen.length > 2) throw new Error("Open one file, or two to compare them.");
  const large = chosen.find(({ size }) => size > LARGEST_FILE);
  if (large)
    throw new Error(
      `cannot read ${large.name}: it is over the limit of ${LARGEST_FILE / 2 ** 20} MB.`,
    );
  return Promise.all(
    chosen.map(async (file) => [file.name, new Uint8Array(await file.arrayBuffer())]),
  );
}

const capitalized = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);

function useWindowEvent<Type extends keyof WindowEventMap>(
  type: Type,
  listener: (event: WindowEventMap[Type]) => void,
) {
  useEffect(() => {
    addEventListener(type, listener);
    return () => removeEventListener(type, listener);
  });
}

/** The digits pick a view, and "/" goes to the filter. */
function useShortcuts(change: Change) {
  useWindowEvent("keydown", (event) => {
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      (event.target as Element).matches("input[type=search], select")
    )
      return;
    const view = VIEWS[Number(event.key) - 1];
    if (view) change({ view: view.id, zoom: "" });
    else if (event.key === "/") document.getElementById("filter")?.focus();
    else return;
    event.preventDefault();
  });
}

/** Applies the theme that the user chose, or else the system's, and returns it. */
function useTheme(chosen: string): string {
  const query = useMemo(() => matchMedia("(prefers-color-scheme: dark)"), []);
  const [isDark, setDark] = useState(query.matches);
  query.onchange = () => setDark(query.matches);
  const theme = ["light", "dark"].includes(chosen) ? chosen : isDark ? "dark" : "light";
  document.documentElement.dataset.theme = theme;
  return theme;
}

function Report({
  files,
  isRunning,
  theme,
  ...rest
}: Omit<ViewProps, "selection"> & { files: ProfileFile[]; isRunning: boolean; theme: string }) {
  const { at, from, metric, measure, filter, heap, thread, library } = rest.state;
  const selection = useMemo(
    () => new Selection(files, rest.state),
    [files, at, from, metric, measure, filter, heap, thread, library],
  );
  const [error, retry] = useErrorBoundary();
  useEffect(retry, [selection]);
  if (error) return <p role="alert">{messageOf(error)}</p>;
  return (
    <>
      <Summary files={files} isRunning={isRunning} change={rest.change} />
      {files.length === 1 && files[0].snapshots.length > 1 && (
        <Timeline {...rest} selection={selection} theme={theme} />
      )}
      <Explorer {...rest} selection={selection} />
    </>
  );
}

export function App({ about, analyzerModule, recording }: AppProps) {
  const [state, change] = useFragment();
  const [opened, setOpened] = useState(() => ({
    files: about.isLive ? [] : openAll(analyzerModule, [[about.name, recording]]),
    sources: about.sources,
    // False once the user has opened other files, which a live update must not replace.
    isOriginal: true,
  }));
  const [isRunning, setRunning] = useState(Boolean(about.isLive));
  const [problem, setProblem] = useState("");
  const theme = useTheme(state.theme);
  useShortcuts(change);

  useEffect(() => {
    if (!about.isLive) return;
    follow({
      open: (bytes) => openAll(analyzerModule, [[about.name, bytes]])[0],
      onUpdate: (file, sources) =>
        setOpened((now) => (now.isOriginal ? { files: [file], sources, isOriginal: true } : now)),
    }).finally(() => setRunning(false));
  }, []);

  const openChosen = async (list: FileList | null | undefined) => {
    try {
      if (!list?.length) return;
      setOpened({
        ...opened,
        files: openAll(analyzerModule, await readChosen(list)),
        isOriginal: false,
      });
      change({ at: "", from: "", zoom: "", place: "", function: "" });
      setProblem("");
    } catch (error) {
      setProblem(capitalized(messageOf(error)));
    }
  };
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", (event) => {
    event.preventDefault();
    openChosen(event.dataTransfer?.files);
  });

  const { files, sources } = opened;
  const title = files.map(({ name }) => name).join(" → ") || about.name;
  const { program, allocator, optimization, emscripten } = files.at(-1)?.settings ?? {};
  document.title = `${title} · emheap`;
  return (
    <main>
      <header class="row top">
        <h1>
          <span>emheap</span> {title}
        </h1>
        {about.isLive && (
          <span class={isRunning ? "badge running" : "badge"}>{isRunning ? "live" : "ended"}</span>
        )}
        <small>
          {allocator
            ? `${program} · -O${optimization} · ${allocator} · Emscripten ${emscripten}`
            : ""}
        </small>
        <label
          class="button"
          title="Or drop a recording, or one or two files from the hotkey, on the page"
        >
          Open or compare…
          <input type="file" multiple onChange={(event) => openChosen(event.currentTarget.files)} />
        </label>
        <button
          type="button"
          onClick={() => change({ theme: theme === "dark" ? "light" : "dark" }, { quietly: true })}
        >
          {theme === "dark" ? "Light" : "Dark"}
        </button>
      </header>
      {problem && <p role="alert">{problem}</p>}
      {files.length > 0 ? (
        <Report
          {...{ files, sources, state, change, theme }}
          isRunning={isRunning && opened.isOriginal}
        />
      ) : (
        <Empty>Waiting for the app's first snapshot.</Empty>
      )}
    </main>
  );
}
