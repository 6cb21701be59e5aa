// The top of the page: its cards, the theme, the keyboard shortcuts and dropped files.
import { useEffect, useErrorBoundary, useMemo, useState } from "preact/hooks";
import { messageOf } from "../bridge/console.js";
import { capitalized, Empty } from "./components.tsx";
import { Explorer, VIEWS } from "./explorer.tsx";
import { Header } from "./header.tsx";
import { showView } from "./links.tsx";
import { type OpenFiles, useOpenFiles } from "./open-files.ts";
import type { Payload } from "./payload.ts";
import { Selection } from "./selection.ts";
import { type Arrival, type Change, type State, useFragment } from "./state.ts";
import { Summary } from "./summary.tsx";
import { Timeline } from "./timeline.tsx";
import { useWindowEvent } from "./window-event.ts";

/** The digits pick a view, and "/" goes to the filter. */
function useShortcuts(change: Change) {
  useWindowEvent("keydown", (event) => {
    if (
      event.ctrlKey ||
      event.metaKey ||
      event.altKey ||
      (event.target as Element).matches("input[type=search]")
    )
      return;
    const view = VIEWS[Number(event.key) - 1];
    if (view) showView(change, view.id);
    else if (event.key === "/") document.getElementById("filter")?.focus();
    else return;
    event.preventDefault();
  });
}

function useDrops(open: (chosen: File[]) => void, onProblem: (message: string) => void) {
  useWindowEvent("dragover", (event) => event.preventDefault());
  useWindowEvent("drop", (event) => {
    const chosen = [...(event.dataTransfer?.files ?? [])];
    if (chosen.length === 0 && event.target instanceof HTMLInputElement) return;
    event.preventDefault();
    if (chosen.length > 0) open(chosen);
    else onProblem("that is not a file. Drop a recording, or one or two files from the hotkey.");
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

interface ReportProps {
  opened: OpenFiles;
  state: State;
  change: Change;
  arrival?: Arrival;
  theme: string;
}

function Report({ opened, state, change, arrival, theme }: ReportProps) {
  const { files, sources } = opened;
  const { at, from, metric, measure, filter, heap, thread, library } = state;
  const selection = useMemo(
    () => new Selection(files, state),
    [files, at, from, metric, measure, filter, heap, thread, library],
  );
  const [error, retry] = useErrorBoundary();
  useEffect(retry, [selection, state.view]);
  if (error) return <p role="alert">{capitalized(messageOf(error))}</p>;
  const props = { selection, state, change, sources };
  return (
    <>
      <Summary {...props} opened={opened} />
      {files.length === 1 && files[0].snapshots.length > 1 && <Timeline {...props} theme={theme} />}
      <Explorer {...props} arrival={arrival} />
    </>
  );
}

export function App({ payload }: { payload: Payload }) {
  const [state, change, arrival] = useFragment();
  const [problem, setProblem] = useState("");
  const [opened, open] = useOpenFiles(payload, state, change, setProblem);
  const theme = useTheme(state.theme);
  useShortcuts(change);
  useDrops(open, setProblem);
  const waiting =
    opened.progress === "live"
      ? "Waiting for the app's first snapshot."
      : "The app recorded nothing.";
  return (
    <main>
      <Header name={payload.about.name} {...{ opened, theme, change }} onOpen={open} />
      {opened.files.length > 0 ? (
        <Report {...{ opened, state, change, arrival, theme }} />
      ) : (
        <Empty>{state.files ? "Opening…" : waiting}</Empty>
      )}
      {problem && (
        <div class="row problem">
          <p role="alert">{capitalized(problem)}</p>
          <button type="button" onClick={() => setProblem("")}>
            Dismiss
          </button>
        </div>
      )}
    </main>
  );
}
