// The viewer's keys and buttons.

/** @import { Viewer } from "./viewer.js" */
import { create } from "./dom.js";

/** @typedef {(viewer: Viewer) => void} Action */

/** @type {Record<string, Action>} */
const KEYS = {
  ArrowUp: (viewer) => viewer.toPremise(),
  ArrowDown: (viewer) => viewer.toConclusion(),
  ArrowLeft: (viewer) => viewer.toSibling(-1),
  ArrowRight: (viewer) => viewer.toSibling(1),
  Home: (viewer) => viewer.toRoot(),
  j: (viewer) => viewer.toNeighbour(1),
  k: (viewer) => viewer.toNeighbour(-1),
  f: (viewer) => viewer.toFailure(1),
  F: (viewer) => viewer.toFailure(-1),
  Enter: (viewer) => viewer.toggle(viewer.selected),
  " ": (viewer) => viewer.toggle(viewer.selected),
  s: (viewer) => viewer.foldAll(),
  n: (viewer) => viewer.openNext(),
  p: (viewer) => viewer.foldLast(),
  a: (viewer) => viewer.openAll(),
};

/**
 * A presenter's remote sends these. They scroll as usual unless the proof is shown step by step.
 * @type {Record<string, string>}
 */
const REMOTE = { PageDown: "n", PageUp: "p" };

/** @type {[string[], string][]} */
const KEY_HELP = [
  [["↑", "↓"], "to a premise, to the conclusion"],
  [["←", "→"], "along the premises"],
  [["j", "k"], "to the next step, to the previous"],
  [["Home"], "to the root"],
  [["f", "F"], "to the next failure, to the previous"],
  [["Enter"], "fold a step, or open it by one level"],
  [["s", "a"], "fold everything, open everything"],
  [["n", "p"], "open the next step, fold it again"],
];

/**
 * Does what a key asks, unless the focused element has a use for it.
 * @param {Viewer} viewer
 * @param {KeyboardEvent} event
 */
export function pressKey(viewer, event) {
  const { key, target } = event;
  const owners = key === "Enter" || key === " " ? "button, summary, select" : "select";
  const isTaken = target instanceof Element && target.closest(owners) !== null;
  if (isTaken || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
  const action = KEYS[viewer.isStepping ? (REMOTE[key] ?? key) : key];
  if (!action || !viewer.hasSteps) return;
  event.preventDefault();
  action(viewer);
}

export class Toolbar {
  element = create("div", "tw-toolbar");
  #viewer;
  #buttons;

  /** @param {Viewer} viewer */
  constructor(viewer) {
    this.#viewer = viewer;
    this.#buttons = {
      failure: this.#button("Next failure", "f"),
      start: this.#button("Step by step", "s"),
      previous: this.#button("Previous", "p"),
      next: this.#button("Next", "n"),
      all: this.#button("Open all", "a"),
    };
    this.#buttons.failure.className = "tw-to-failure";
    const help = create("dl", "");
    for (const [keys, meaning] of KEY_HELP) {
      const caps = keys.map((key) => create("kbd", "", key));
      help.append(create("dt", "", ...caps), create("dd", "", meaning));
    }
    const keys = this.element.appendChild(create("details", "tw-keys", create("summary", "", "Keys"), help));
    keys.addEventListener("focusout", () => (keys.open = false));
  }

  /** Shows the buttons that have something to do. */
  refresh() {
    const { hasSteps, isStepping, hasFailures } = this.#viewer;
    const { failure, start, previous, next, all } = this.#buttons;
    const focused = document.activeElement;
    this.element.hidden = !hasSteps;
    failure.hidden = !hasFailures;
    start.hidden = isStepping;
    previous.hidden = next.hidden = all.hidden = !isStepping;
    // The keys would go nowhere from a button that has just been hidden.
    const lostFocus = Object.values(this.#buttons).some((own) => own === focused && own.hidden);
    if (lostFocus) this.#viewer.focus();
  }

  /** @type {(label: string, key: string) => HTMLButtonElement} */
  #button(label, key) {
    const cap = Object.assign(create("kbd", "", key), { ariaHidden: "true" });
    const button = this.element.appendChild(create("button", "", label, cap));
    Object.assign(button, { type: "button", ariaKeyShortcuts: key });
    button.addEventListener("click", (event) => {
      KEYS[key]?.(this.#viewer);
      // After a click by the pointer, Enter should fold and not press the button again.
      if (event.detail > 0) this.#viewer.focus();
    });
    return button;
  }
}
