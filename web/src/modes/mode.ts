import type { Engine } from "../engine/engine.ts";
import type { Message } from "../engine/protocol.ts";
import type { Sources } from "../page/sources.ts";
import type { Link } from "../work/link.ts";
import type { Entries, Work } from "../work/work.ts";

/** One tab beside the editors. */
export interface Mode {
  /** Its name in links. */
  id: string;
  title: string;
  /** Stands for the title where the tabs have little room. */
  shortTitle?: string;
  /** The entry that it fills in, which a link made on its tab carries. */
  entry?: keyof Entries;
  /** Fills its panel. This is called once, when its tab is first opened. */
  mount(panel: HTMLElement, host: Host): View;
}

export interface View {
  /** Called when its tab is opened, and while it is open, when anything but its own `save` changes the work. */
  show(work: Work): void;
  /** Called when its tab is left. */
  hide?(): void;
}

/** What the page gives a mode. */
export interface Host {
  engine: Engine;
  sources: Sources;
  work(): Work;
  /** Tells the open example from every other. */
  example(): string;
  link(): Link;
  save(entries: Partial<Entries>): void;
  /**
   * Starts a job, which must give its signal to the engine. The next job aborts it, and so do Stop and leaving the tab.
   * If it throws a `Refusal`, the page shows the messages under the panel.
   */
  start(job: (signal: AbortSignal) => Promise<void>): void;
  /** A list of messages, each of which leads to its place in an editor. */
  list(messages: Message[]): HTMLElement;
  /** Says something briefly, such as "Copied". */
  notify(text: string): void;
}
