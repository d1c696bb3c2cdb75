// Which language and example are open, and every change that was made to any of them.
//
// Invariant: a change is saved at once, under its own language or example. So opening another, or a link, overwrites
// nothing.

import { CATALOGUE, type Example, type Language } from "./catalogue.ts";
import { isLink, type Link } from "./link.ts";
import { Storage } from "./storage.ts";
import { ENTRIES, SUBJECTS, type Entries, type Work } from "./work.ts";

const FIELDS = ["rules", "program", "subject", ...ENTRIES] as const;

export type Field = (typeof FIELDS)[number];

export class Store {
  readonly #shared: Storage;
  readonly #ofTab: Storage;
  language: Language;
  example: Example;
  mode: string;

  constructor(onFailure: () => void) {
    const shared = (this.#shared = new Storage("localStorage", onFailure));
    const ofTab = (this.#ofTab = new Storage("sessionStorage", onFailure));
    // A reload returns to this tab's place, and a new tab to the last place of any.
    const recall = (key: string) => ofTab.get(key) ?? shared.get(key);
    this.language = this.#language(recall("language"));
    this.example = this.#example(recall(`example of ${this.language.id}`));
    this.mode = recall("mode") ?? "";
    this.#remember();
  }

  /** Those of the catalogue, and one for each link that was opened. */
  languages(): Language[] {
    return [...CATALOGUE, ...this.#links().flatMap((link, index) => linkedLanguage(link, index + 1))];
  }

  choose(languageId: string, exampleTitle?: string): void {
    this.language = this.#language(languageId);
    this.example = this.#example(exampleTitle ?? this.#shared.get(`example of ${languageId}`));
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
    this.#shared.set(this.#key(field), text === this.original(field) ? null : text);
  }

  original(field: Field): string {
    if (field === "rules") return this.language.rules.text;
    return field === "program" ? this.example.program.text : (this.example[field] ?? "");
  }

  isChanged(field: Field): boolean {
    return this.#text(field) !== this.original(field);
  }

  /** A link to the work, with the one entry of the open mode. */
  link(entry: keyof Entries | undefined): Link {
    const work = this.work();
    const known = CATALOGUE.find(({ rules }) => rules.name === work.rules.name && rules.text === work.rules.text);
    const link = { rules: known?.id ?? work.rules, program: work.program, subject: work.subject, mode: this.mode };
    return entry ? { ...link, [entry]: work[entry] } : link;
  }

  /** Opens a link as it was made. If it was opened before and changed, that copy stays, and is returned. */
  open(link: Link): Language | undefined {
    const [links, json] = [this.#links(), JSON.stringify(link)];
    const copies = links.flatMap((known, index) => (JSON.stringify(known) === json ? [linkId(index + 1)] : []));
    const isChanged = (id: string) => {
      this.choose(id);
      return FIELDS.some((field) => this.isChanged(field));
    };
    const changed = copies.filter(isChanged);
    const unchanged = copies.find((id) => !changed.includes(id));
    if (unchanged === undefined) this.#shared.set(`link ${links.length + 1}`, json);
    this.mode = link.mode;
    this.choose(unchanged ?? linkId(links.length + 1));
    return this.languages().find(({ id }) => id === changed.at(-1));
  }

  #links(): unknown[] {
    const links: unknown[] = [];
    for (let json; (json = this.#shared.get(`link ${links.length + 1}`));) links.push(JSON.parse(json));
    return links;
  }

  #language(id: string | undefined): Language {
    return this.languages().find((language) => language.id === id) ?? CATALOGUE[0];
  }

  #example(title: string | undefined): Example {
    return this.language.examples.find((example) => example.title === title) ?? this.language.examples[0];
  }

  #key(field: Field): string {
    return field === "rules" ? `rules of ${this.language.id}` : `${field} of ${this.language.id} ${this.example.title}`;
  }

  #text(field: Field): string {
    return this.#shared.get(this.#key(field)) ?? this.original(field);
  }

  #remember(): void {
    for (const storage of [this.#shared, this.#ofTab]) {
      storage.set("language", this.language.id);
      storage.set(`example of ${this.language.id}`, this.example.title);
      storage.set("mode", this.mode);
    }
  }
}

function linkId(number: number): string {
  return `link/${number}`;
}

function linkedLanguage(link: unknown, number: number): Language[] {
  if (!isLink(link)) return [];
  const rules = typeof link.rules === "string" ? CATALOGUE.find(({ id }) => id === link.rules)?.rules : link.rules;
  if (!rules) return [];
  const examples: Language["examples"] = [{ ...link, title: link.program.name }];
  return [{ id: linkId(number), group: "From links", title: `Link ${number}: ${rules.name}`, rules, examples }];
}
