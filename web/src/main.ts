// Puts the page together. Every change goes to the store, and `show` then brings each part up to date.

// This comes first, so that the chosen theme holds while the engine loads.
import "./page/theme.ts";

import { Engine } from "./engine/engine.ts";
import { MODULE } from "./engine/load.ts";
import { byId } from "./page/dom.ts";
import { copyLink, openLink } from "./page/links.ts";
import { notice } from "./page/notices.ts";
import { Pickers } from "./page/pickers.ts";
import { Sources } from "./page/sources.ts";
import { Workspace } from "./page/workspace.ts";
import { FOLDER } from "./work/catalogue.ts";
import { Storage } from "./work/storage.ts";
import { Store } from "./work/store.ts";

const UNSAVED = "This browser will not save your work. To keep it, copy a link before you leave.";

const warn = () => notice(UNSAVED);
const store = new Store(new Storage("localStorage", warn), new Storage("sessionStorage", warn));

// The editors have a worker of their own, so they keep up while a mode works.
const setup = { module: MODULE, folder: FOLDER };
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
