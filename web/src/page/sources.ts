// The editors, the errors that they find, and the way from a message to its place.

import { Editor, type Options } from "../editor/editor.ts";
import type { Engine } from "../engine/engine.ts";
import type { Location, Message, OpenFile } from "../engine/protocol.ts";
import type { Store } from "../work/store.ts";
import { DERIVATION_NAME, SUBJECTS } from "../work/work.ts";
import { byId, element } from "./dom.ts";
import { messageList } from "./messages.ts";
import { toast } from "./notices.ts";
import { Tabs } from "./tabs.ts";

type Tabbed = "program" | "rules";
type Edited = Tabbed | "derivation";

interface Listeners {
  onChange: () => void;
  onProblems: () => void;
}

export class Sources {
  readonly #store: Store;
  readonly #engine: Engine;
  readonly #listeners: Listeners;
  readonly #tabs = new Tabs(byId("files", HTMLElement), (id) => this.#choose(id === "rules" ? id : "program"));
  readonly #restore = byId("restore", HTMLButtonElement);
  readonly #subject = byId("subject", HTMLSelectElement);
  readonly #editors = new Map<Edited, Editor>();
  readonly #problems: Record<Tabbed, Message[]> = { rules: [], program: [] };
  #chosen: Tabbed = "program";
  readonly program: Editor;
  /** Hears where the cursor is put in the program. */
  onSelect: ((from: number, to: number) => void) | undefined;

  constructor(store: Store, engine: Engine, listeners: Listeners) {
    this.#store = store;
    this.#engine = engine;
    this.#listeners = listeners;
    this.program = this.#addTab("program", "Program", "Write a program, or a goal");
    this.#addTab("rules", "Rules", "Write a grammar and its rules");
    this.#choose("program");
    this.#restore.onclick = () => {
      this.#editors.get(this.#chosen)?.focus();
      store.set(this.#chosen, store.original(this.#chosen));
      listeners.onChange();
      toast("Restored. Undo brings your changes back.");
    };
    this.#subject.onchange = () => {
      store.set("subject", SUBJECTS.find((subject) => subject === this.#subject.value) ?? "check");
      listeners.onChange();
    };
  }

  /** A program has no errors of its own until the rules have none. */
  get problems(): Message[] {
    const { rules, program } = this.#problems;
    return hasErrors(rules) ? rules : [...program, ...rules];
  }

  show(): void {
    for (const [field, editor] of this.#editors) editor.show(this.#store.key(field));
    const { subject } = this.#store.work();
    this.#subject.value = subject;
    byId("program-tab", HTMLElement).textContent = subject === "goal" ? "Goal" : "Program";
    this.#restore.hidden = !this.#store.isChanged(this.#chosen);
  }

  /** The editor of the derivation, which stands in a mode's panel. */
  addDerivation(parent: HTMLElement, placeholder: string): Editor {
    const editor = this.#add("derivation", parent, { label: "Derivation", placeholder });
    editor.show(this.#store.key("derivation"));
    return editor;
  }

  list(messages: Message[]): HTMLElement {
    return messageList(messages, (place) => this.#fieldOf(place) && (() => this.#goTo(place)));
  }

  #addTab(field: Tabbed, label: string, placeholder: string): Editor {
    const panel = byId("editors", HTMLElement).appendChild(element("div"));
    this.#tabs.add(field, label, panel);
    const onProblems = (problems: Message[]) => {
      this.#problems[field] = problems;
      this.#showProblems();
    };
    const onSelect = (from: number, to: number) => field === "program" && this.onSelect?.(from, to);
    return this.#add(field, panel, { label, placeholder, onProblems, onSelect });
  }

  #add(field: Edited, parent: HTMLElement, options: Omit<Options, "engine" | "file" | "goTo" | "onChange">): Editor {
    const editor = new Editor(parent, {
      ...options,
      engine: this.#engine,
      file: () => this.#open(field),
      goTo: (location) => this.#goTo(location),
      onChange: (text) => {
        this.#store.set(field, text);
        this.#listeners.onChange();
      },
    });
    this.#editors.set(field, editor);
    return editor;
  }

  #open(field: Edited): OpenFile {
    const { rules, program, subject, derivation } = this.#store.work();
    if (field === "program") return { rules, file: program, role: subject === "goal" ? "goal" : "program" };
    return { rules, file: field === "rules" ? rules : { name: DERIVATION_NAME, text: derivation }, role: field };
  }

  #choose(field: Tabbed): void {
    this.#chosen = field;
    this.#tabs.select(field);
    byId("main", HTMLElement).dataset.file = field;
    this.#restore.hidden = !this.#store.isChanged(field);
  }

  #showProblems(): void {
    const { rules, program } = this.#problems;
    byId("rules-tab", HTMLElement).classList.toggle("has-errors", hasErrors(rules));
    byId("program-tab", HTMLElement).classList.toggle("has-errors", !hasErrors(rules) && hasErrors(program));
    byId("problems", HTMLElement).replaceChildren(this.list(this.problems));
    this.#listeners.onProblems();
  }

  #fieldOf({ file }: Location): Edited | undefined {
    return [...this.#editors.keys()].find((field) => this.#open(field).file.name === file);
  }

  #goTo(location: Location): void {
    const field = this.#fieldOf(location);
    if (!field) return toast(`That is in ${location.file}, at line ${location.range.start.line + 1}.`);
    if (field !== "derivation") this.#choose(field);
    this.#editors.get(field)?.goTo(location.range);
  }
}

function hasErrors(messages: Message[]): boolean {
  return messages.some(({ warning }) => !warning);
}
