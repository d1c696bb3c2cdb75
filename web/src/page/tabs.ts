import { element } from "./dom.ts";

/** A row of tabs, between which the arrow keys move. */
export class Tabs {
  readonly #tabs = new Map<string, { tab: HTMLButtonElement; panel: HTMLElement }>();
  readonly #list: HTMLElement;
  readonly #onChoose: (id: string) => void;

  constructor(list: HTMLElement, onChoose: (id: string) => void) {
    this.#list = list;
    this.#onChoose = onChoose;
    list.addEventListener("keydown", (event) => {
      const tabs = [...this.#tabs.values()].map(({ tab }) => tab);
      const index = tabs.findIndex((tab) => tab === event.target);
      const moves: Record<string, number> = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 };
      const move = event.altKey ? undefined : moves[event.key];
      if (move === undefined) return;
      event.preventDefault();
      const next = tabs.at(move % tabs.length);
      next?.focus();
      next?.click();
    });
  }

  add(id: string, title: string, panel: HTMLElement, shortTitle?: string): void {
    const tab = element(
      "button",
      { type: "button", role: "tab", id: `${id}-tab`, ariaLabel: shortTitle ? title : null },
      title,
    );
    if (shortTitle) {
      const short = element("span", { className: "short" }, shortTitle);
      tab.replaceChildren(element("span", { className: "long" }, title), short);
    }
    tab.onclick = () => {
      this.#onChoose(id);
    };
    Object.assign(panel, { id: `${id}-panel`, role: "tabpanel", hidden: true });
    tab.setAttribute("aria-controls", panel.id);
    panel.setAttribute("aria-labelledby", tab.id);
    this.#tabs.set(id, { tab, panel });
    this.#list.append(tab);
  }

  select(chosen: string): void {
    for (const [id, { tab, panel }] of this.#tabs) {
      tab.ariaSelected = String(id === chosen);
      tab.tabIndex = id === chosen ? 0 : -1;
      panel.hidden = id !== chosen;
    }
  }
}
