// The modes' tabs, and the one job that runs for the open mode.

import { Refusal, type Engine } from "../engine/engine.ts";
import type { Message } from "../engine/protocol.ts";
import { MODES } from "../modes/index.ts";
import type { Host, Mode, View } from "../modes/mode.ts";
import type { Store } from "../work/store.ts";
import { ENTRIES } from "../work/work.ts";
import { byId, element } from "./dom.ts";
import { toast } from "./notices.ts";
import type { Sources } from "./sources.ts";
import { Tabs } from "./tabs.ts";

/** A shorter job shows no Stop button, which would flicker at each key. */
const BUSY_AFTER_MS = 300;

const MEND = "Mend the errors that are listed under the editor to go on.";

export class Workspace {
  readonly #store: Store;
  readonly #host: Host;
  readonly #tabs: Tabs;
  readonly #panels = new Map<Mode, HTMLElement>();
  readonly #views = new Map<Mode, View>();
  readonly #frame = byId("panels", HTMLElement);
  readonly #refusal = byId("refusal", HTMLElement);
  readonly #stop = byId("stop", HTMLButtonElement);
  #job = new AbortController();
  #refused: Message[] = [];
  mode = MODES[0];

  constructor(store: Store, engine: Engine, sources: Sources) {
    this.#store = store;
    this.#host = {
      engine,
      sources,
      work: () => store.work(),
      example: () => store.key("program"),
      link: () => store.link(this.mode),
      save(entries) {
        for (const entry of ENTRIES) if (entries[entry] !== undefined) store.set(entry, entries[entry]);
        sources.show();
      },
      start: (job) => void this.#run(job),
      list: (messages) => sources.list(messages),
      notify: toast,
    };
    this.#tabs = new Tabs(byId("modes", HTMLElement), (id) => {
      store.chooseMode(id);
      this.show();
    });
    for (const mode of MODES) {
      const panel = this.#frame.appendChild(element("section", { className: "panel" }));
      this.#panels.set(mode, panel);
      this.#tabs.add(mode.id, mode.title, panel, mode.shortTitle);
    }
    this.#stop.onclick = () => {
      this.#job.abort(new Refusal([{ warning: true, text: "Stopped.", place: null, details: [] }]));
      byId(`${this.mode.id}-tab`, HTMLElement).focus();
    };
  }

  show(): void {
    const mode = MODES.find(({ id }) => id === this.#store.mode) ?? MODES[0];
    if (mode !== this.mode) {
      this.#job.abort();
      this.#views.get(this.mode)?.hide?.();
      this.showRefusal([]);
    }
    this.mode = mode;
    this.#tabs.select(mode.id);
    byId("main", HTMLElement).dataset.mode = mode.id;
    const view = this.#views.get(mode) ?? mode.mount(this.#panels.get(mode) ?? this.#frame, this.#host);
    this.#views.set(mode, view);
    view.show(this.#host.work());
  }

  /** Says why the mode has no answer, without repeating what stands under the editors. */
  showRefusal(messages = this.#refused): void {
    this.#refused = messages;
    const listed = new Set(this.#host.sources.problems.map(({ text }) => text));
    const own = messages.filter(({ text }) => !listed.has(text));
    if (own.length > 0) this.#refusal.replaceChildren(this.#host.list(own));
    else if (messages.length > 0) this.#refusal.replaceChildren(element("p", { className: "hint" }, MEND));
    else this.#refusal.replaceChildren();
    const { classList } = byId("main", HTMLElement);
    classList.toggle("refused", messages.length > 0);
    classList.toggle("shows-proof", this.#frame.querySelector(":scope > :not([hidden]) .tw-viewer") !== null);
  }

  async #run(job: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#job.abort();
    const controller = (this.#job = new AbortController());
    const timer = setTimeout(() => (this.#stop.hidden = false), BUSY_AFTER_MS);
    this.#frame.ariaBusy = "true";
    try {
      await job(controller.signal);
      if (!controller.signal.aborted) this.showRefusal([]);
    } catch (error) {
      if (error instanceof Refusal) this.showRefusal(error.messages);
      else if (!controller.signal.aborted) throw error;
    } finally {
      clearTimeout(timer);
      if (this.#job === controller) {
        this.#stop.hidden = true;
        this.#frame.ariaBusy = "false";
      }
    }
  }
}
