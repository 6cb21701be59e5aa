// The report's entry point: unpacks what is embedded in the page, and starts the app.
import { render } from "preact";
import { App } from "./app.tsx";
import { embedded } from "./payload.ts";
import "./theme.css";
import "./layout.css";
import "./views.css";

const [about, analyzerModule, recording] = await Promise.all([
  embedded("about").then((bytes) => JSON.parse(new TextDecoder().decode(bytes))),
  embedded("analysis").then(WebAssembly.compile),
  embedded("recording"),
]);
const holder = document.getElementById("app") as HTMLElement;
holder.replaceChildren();
render(<App {...{ about, analyzerModule, recording }} />, holder);
