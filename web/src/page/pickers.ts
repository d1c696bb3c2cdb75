// The menus of languages and examples.

import type { Store } from "../work/store.ts";
import { byId, element } from "./dom.ts";

export class Pickers {
  readonly #store: Store;
  readonly #languages = byId("language", HTMLSelectElement);
  readonly #examples = byId("example", HTMLSelectElement);

  constructor(store: Store, onChoose: () => void) {
    this.#store = store;
    this.#languages.onchange = () => {
      store.choose(this.#languages.value);
      onChoose();
    };
    this.#examples.onchange = () => {
      store.choose(store.language.id, this.#examples.value);
      onChoose();
    };
  }

  show(): void {
    const { language, example } = this.#store;
    const groups = Array.from(
      Map.groupBy(this.#store.languages(), ({ group }) => group),
      ([label, languages]) =>
        element("optgroup", { label }, ...languages.map(({ title, id }) => new Option(title, id))),
    );
    this.#languages.replaceChildren(...groups);
    this.#languages.value = language.id;
    this.#examples.replaceChildren(...language.examples.map(({ title }) => new Option(title, title)));
    this.#examples.value = example.title;
  }
}
