// Loses a block from each kind of function. A comment gives the block's size and the function's name.
import { keepForever } from "helper";
import { type App, Scene } from "./scene.js";

function declared(app: App): void {
  app._leak(101); // 101 declared
  app._leak(102); // 102 declared
}

const arrow = <T>(app: App, value: T): T => {
  app._leak(103); // 103 arrow
  return value;
};

const handlers = {
  onClick(app: App) {
    app._leak(104); // 104 onClick
  },
  "on-key": (app: App) => {
    app._leak(105); // 105 on-key
  },
};

async function showPreview(app: App): Promise<void> {
  await Promise.resolve();
  app._leak(106); // 106 showPreview
}

async function refreshSidebar(app: App): Promise<void> {
  await showPreview(app); // awaits the preview
}

export async function work(app: App): Promise<void> {
  declared(app); // calls declared
  arrow(app, 0);
  for (const handler of Object.values(handlers)) handler(app);
  [107].forEach((size) => {
    app._leak(size); // 107 (anonymous)
  });
  new Scene(app).draw();
  keepForever(app);
  await refreshSidebar(app);
}

// A minifier inlines a function that is used only once, and its map then has only the caller's line.
Object.assign(globalThis, { declared, arrow, keepForever });
