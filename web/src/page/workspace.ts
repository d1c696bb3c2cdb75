// The modes' tabs, and the one job that runs for the open mode.

import { Refusal } from "../engine/engine.ts";
import { MODES } from "../modes/index.ts";
import type { Host, Mode, View } from "../modes/mode.ts";
import { byId, element } from "./dom.ts";
import { Tabs } from "./tabs.ts";

/** A shorter job shows no Stop button, which would flicker at each key. */
const BUSY_AFTER_MS = 300;

export class Workspace {
  readonly #host: Host;
  readonly #tabs: Tabs;
  readonly #panels = new Map<Mode, HTMLElement>();
  readonly #views = new Map<Mode, View>();
  readonly #frame = byId("panels", HTMLElement);
  readonly #refusal = byId("refusal", HTMLElement);
  readonly #stop = byId("stop", HTMLButtonElement);
  #job = new AbortController();
  mode = MODES[0];

  constructor(services: Omit<Host, "start">, onChoose: (id: string) => void) {
    this.#host = { ...services, start: (job) => void this.#run(job) };
    this.#tabs = new Tabs(byId("modes", HTMLElement), onChoose);
    for (const mode of MODES) {
      const panel = this.#frame.appendChild(element("section", { className: "panel" }));
      this.#panels.set(mode, panel);
      this.#tabs.add(mode.id, mode.title, panel);
    }
    this.#stop.onclick = () => {
      this.#job.abort(new Refusal([{ warning: true, text: "Stopped.", place: null, details: [] }]));
      byId(`${this.mode.id}-tab`, HTMLElement).focus();
    };
  }

  /** Shows the work in a mode. */
  show(id: string): void {
    const mode = MODES.find((mode) => mode.id === id) ?? MODES[0];
    if (mode !== this.mode) {
      this.#job.abort();
      this.#refusal.replaceChildren();
    }
    this.mode = mode;
    this.#tabs.select(mode.id);
    const view = this.#views.get(mode) ?? mode.mount(this.#panels.get(mode) ?? this.#frame, this.#host);
    this.#views.set(mode, view);
    view.show(this.#host.work());
  }

  async #run(job: (signal: AbortSignal) => Promise<void>): Promise<void> {
    this.#job.abort();
    const controller = (this.#job = new AbortController());
    const timer = setTimeout(() => (this.#stop.hidden = false), BUSY_AFTER_MS);
    this.#frame.ariaBusy = "true";
    try {
      await job(controller.signal);
      if (!controller.signal.aborted) this.#refusal.replaceChildren();
    } catch (error) {
      if (error instanceof Refusal) this.#refusal.replaceChildren(this.#host.list(error.messages));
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
