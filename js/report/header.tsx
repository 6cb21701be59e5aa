// The line at the top of the page: what is open, and the buttons that open other files and change the theme.
import { capitalized } from "./components.tsx";
import type { OpenFiles } from "./open-files.ts";
import type { Change } from "./state.ts";

interface HeaderProps {
  /** The title until a file is open. */
  name: string;
  opened: OpenFiles;
  theme: string;
  change: Change;
  onOpen: (chosen: File[]) => void;
}

export function Header({ name, opened: { files, progress }, theme, change, onOpen }: HeaderProps) {
  const title = files.map((file) => file.name).join(" → ") || name;
  const { program, allocator, optimization, emscripten } = files.at(-1)?.settings ?? {};
  const hasFailed =
    progress === "finished" &&
    files.some((file) => file.cutOff || file.notes("failure").length > 0);
  const otherTheme = theme === "dark" ? "light" : "dark";
  document.title = `${title} · emheap`;
  return (
    <header class="row top">
      <h1 title={title}>
        <span>emheap</span> {title}
      </h1>
      {progress && (
        <output class={`badge ${progress}`}>{hasFailed ? "Failed" : capitalized(progress)}</output>
      )}
      <small>
        {files.at(-1)?.isAttached && `${program} · attached`}
        {emscripten
          ? `${program} · -O${optimization} · ${allocator} · Emscripten ${emscripten}`
          : ""}
      </small>
      <label
        class="button"
        title="Or drop a recording, or one or two files from the hotkey, on the page"
      >
        Open or compare…
        <input
          type="file"
          multiple
          onChange={({ currentTarget: input }) => {
            if (input.files?.length) onOpen([...input.files]);
            // Otherwise picking the same file again would be no change.
            input.value = "";
          }}
        />
      </label>
      <button type="button" onClick={() => change({ theme: otherTheme }, { quietly: true })}>
        {capitalized(otherTheme)}
      </button>
    </header>
  );
}
