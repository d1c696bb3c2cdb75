// Which language and example are open, and every change that was made to any of them.
//
// Invariant: a change is saved at once, under its own language or example. So opening another, or a link, overwrites
// nothing.

import { CATALOGUE, type Example, type Language } from "./catalogue.ts";
import { isLink, type Link } from "./link.ts";
import type { Storage } from "./storage.ts";
import { ENTRIES, SUBJECTS, type Entries, type Work } from "./work.ts";

const FIELDS = ["rules", "program", "subject", ...ENTRIES] as const;

/** Starts the id of a link's language, which is also the key that the link is saved under. */
const LINK = "link ";

export type Field = (typeof FIELDS)[number];

export class Store {
  readonly #shared: Storage;
  readonly #ofTab: Storage;
  language: Language;
  example: Example;
  mode: string;

  constructor(shared: Storage, ofTab: Storage) {
    this.#shared = shared;
    this.#ofTab = ofTab;
    // A reload returns to this tab's place, and a new tab to the last place of any.
    const recall = (key: string) => ofTab.get(key) ?? shared.get(key);
    this.language = this.#language(recall("language"));
    this.example = this.#example(recall(`example of ${this.language.id}`));
    this.mode = recall("mode") ?? "";
    this.#remember();
  }

  /** Those of the catalogue, and one for each link that was opened. */
  languages(): Language[] {
    const linked = this.#shared.keys(LINK).flatMap((id, index) => linkedLanguage(id, index + 1, this.#shared.get(id)));
    return [...CATALOGUE, ...linked];
  }

  choose(languageId: string, exampleTitle?: string): void {
    this.language = this.#language(languageId);
    this.example = this.#example(exampleTitle ?? this.#shared.get(`example of ${languageId}`));
    this.mode = this.example.mode ?? this.mode;
    this.#remember();
  }

  chooseMode(mode: string): void {
    this.mode = mode;
    this.#remember();
  }

  work(): Work {
    return {
      rules: { name: this.language.rules.name, text: this.#text("rules") },
      program: { name: this.example.program.name, text: this.#text("program") },
      subject: SUBJECTS.find((subject) => subject === this.#text("subject")) ?? this.example.subject,
      input: this.#text("input"),
      derivation: this.#text("derivation"),
      steps: this.#text("steps"),
    };
  }

  set(field: Field, text: string): void {
    this.#shared.set(this.key(field), text === this.original(field) ? null : text);
  }

  original(field: Field): string {
    if (field === "rules") return this.language.rules.text;
    return field === "program" ? this.example.program.text : (this.example[field] ?? "");
  }

  isChanged(field: Field): boolean {
    return this.#text(field) !== this.original(field);
  }

  hasChanges(): boolean {
    return FIELDS.some((field) => this.isChanged(field));
  }

  /** What a field of the open example is saved under. All the examples of a language share its rules. */
  key(field: Field): string {
    return field === "rules" ? `rules of ${this.language.id}` : `${field} of ${this.language.id} ${this.example.title}`;
  }

  /** A link to the work in a mode, with that mode's entry and no other. */
  link({ id, entry }: { id: string; entry?: keyof Entries }): Link {
    const work = this.work();
    const known = CATALOGUE.find(({ rules }) => rules.name === work.rules.name && rules.text === work.rules.text);
    const link = { rules: known?.id ?? work.rules, program: work.program, subject: work.subject, mode: id };
    return entry ? { ...link, [entry]: work[entry] } : link;
  }

  /** Opens a link as it was made. If it was opened before and changed, that copy stays, and its id is returned. */
  open(link: Link): string | undefined {
    const json = JSON.stringify(link);
    const copies = this.#shared.keys(LINK).filter((id) => this.#shared.get(id) === json);
    const changed = copies.filter((id) => {
      this.choose(id);
      return this.hasChanges();
    });
    // Several tabs may open links at once, so a count would not do.
    const id = copies.find((id) => !changed.includes(id)) ?? `${LINK}${Date.now()} ${Math.random()}`;
    this.#shared.set(id, json);
    this.choose(id);
    return changed.at(-1);
  }

  #language(id: string | undefined): Language {
    return this.languages().find((language) => language.id === id) ?? CATALOGUE[0];
  }

  #example(title: string | undefined): Example {
    return this.language.examples.find((example) => example.title === title) ?? this.language.examples[0];
  }

  #text(field: Field): string {
    return this.#shared.get(this.key(field)) ?? this.original(field);
  }

  #remember(): void {
    for (const storage of [this.#shared, this.#ofTab]) {
      storage.set("language", this.language.id);
      storage.set(`example of ${this.language.id}`, this.example.title);
      storage.set("mode", this.mode);
    }
  }
}

function linkedLanguage(id: string, number: number, json = "null"): Language[] {
  const link: unknown = JSON.parse(json);
  if (!isLink(link)) return [];
  const rules = typeof link.rules === "string" ? CATALOGUE.find(({ id }) => id === link.rules)?.rules : link.rules;
  if (!rules) return [];
  const start = link.program.text.trim().slice(0, 30) || rules.name;
  const examples: Language["examples"] = [{ ...link, title: link.program.name }];
  return [{ id, group: "From links", title: `Link ${number}: ${start}`, rules, examples }];
}
