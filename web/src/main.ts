// Puts the page together. Every change goes to the store, and `show` then brings each part up to date.

import { Engine } from "./engine/engine.ts";
import { compileEngine } from "./engine/load.ts";
import { byId } from "./page/dom.ts";
import { copyLink, openLink } from "./page/links.ts";
import { notice } from "./page/notices.ts";
import { Pickers } from "./page/pickers.ts";
import { Sources } from "./page/sources.ts";
import { offerTheme } from "./page/theme.ts";
import { Workspace } from "./page/workspace.ts";
import { FOLDER } from "./work/catalogue.ts";
import { Storage } from "./work/storage.ts";
import { Store } from "./work/store.ts";

const UNSAVED = "This browser will not save your work. To keep it, copy a link before you leave.";

const saved = new Storage("localStorage", () => notice(UNSAVED));
offerTheme(saved);
const store = new Store(saved, new Storage("sessionStorage", () => notice(UNSAVED)));

const loading = byId("loading", HTMLElement);
const module = await compileEngine().catch((error: unknown) => {
  loading.textContent = `The playground could not be loaded (${String(error)}). Reload the page to try again.`;
  throw error;
});
loading.remove();

// The editors have a worker of their own, so they keep up while a mode works.
const setup = { module, folder: FOLDER };
const sources = new Sources(store, new Engine(setup), { onChange: show, onProblems: () => workspace.showRefusal() });
const workspace = new Workspace(store, new Engine(setup), sources);
const pickers = new Pickers(store, showAll);
let shown = "";

function show(): void {
  shown = JSON.stringify(store.work());
  workspace.show();
  sources.show();
}

function showAll(): void {
  pickers.show();
  show();
}

byId("share", HTMLButtonElement).onclick = () => void copyLink(store.link(workspace.mode));
addEventListener("hashchange", () => void openLink(store, showAll).then(showAll));
// Tabs that are open on the same text share it, so neither can overwrite the other's changes.
addEventListener("storage", () => {
  pickers.show();
  if (JSON.stringify(store.work()) !== shown) show();
});

await openLink(store, showAll);
showAll();
