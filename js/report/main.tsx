// The report's entry point: unpacks what is embedded in the page, and starts the app.
import { render } from "preact";
import { messageOf } from "../bridge/console.js";
import { App } from "./app.tsx";
import { unpack } from "./payload.ts";
import "./theme.css";
import "./layout.css";
import "./views.css";

const holder = document.getElementById("app") as HTMLElement;
try {
  const payload = await unpack();
  holder.replaceChildren();
  render(<App payload={payload} />, holder);
} catch (error) {
  holder.textContent = `The report cannot be opened: ${messageOf(error)}`;
  holder.role = "alert";
}
