import engineUrl from "../engine/pkg/engine.wasm?url";
import { Engine } from "./engine/engine.ts";
import { byId } from "./page/dom.ts";
import { messageList } from "./page/messages.ts";
import { Workspace } from "./page/workspace.ts";
import { FOLDER } from "./work/catalogue.ts";
import { Store } from "./work/store.ts";
import { ENTRIES } from "./work/work.ts";

const module = await WebAssembly.compile(await (await fetch(engineUrl)).arrayBuffer());
const notify = (text: string) => (byId("toast", HTMLElement).textContent = text);
const store = new Store(() => notify("Your work cannot be saved."));
const workspace = new Workspace(
  {
    engine: new Engine({ module, folder: FOLDER }),
    work: () => store.work(),
    save(entries) {
      for (const entry of ENTRIES) if (entries[entry] !== undefined) store.set(entry, entries[entry]);
    },
    list: (messages) => messageList(messages, () => undefined),
    notify,
  },
  (mode) => {
    store.chooseMode(mode);
    show();
  },
);
const [languages, examples] = [byId("language", HTMLSelectElement), byId("example", HTMLSelectElement)];
const program = byId("program", HTMLTextAreaElement);

function show(): void {
  languages.replaceChildren(...store.languages().map(({ title, id }) => new Option(title, id)));
  examples.replaceChildren(...store.language.examples.map(({ title }) => new Option(title, title)));
  [languages.value, examples.value] = [store.language.id, store.example.title];
  program.value = store.work().program.text;
  workspace.show(store.mode);
}

languages.onchange = examples.onchange = ({ target }) => {
  store.choose(languages.value, target === examples ? examples.value : undefined);
  show();
};
program.oninput = () => {
  store.set("program", program.value);
  workspace.show(store.mode);
};
show();
