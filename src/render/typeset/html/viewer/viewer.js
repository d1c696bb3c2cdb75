// A proof to explore, in any element. The proof page and the playground both mount it.

/** @import { Message, ProofData, Span } from "./data.js" */
import { pressKey, Toolbar } from "./controls.js";
import { drawDetails, messagesAbout } from "./details.js";
import { create } from "./dom.js";
import { Folds } from "./folds.js";
import { ProofPane } from "./proof-pane.js";
import { Steps } from "./steps.js";

/**
 * @typedef {object} ViewerOptions
 * @property {(span: Span | undefined) => void} [onMark] Hears of the phrase to highlight: that of
 *   the step under the pointer, or else of the selected one.
 * @property {(step: {line: number, span: Span | undefined}) => void} [onSelect] Hears of the steps
 *   that the user chooses in the viewer.
 * @property {HTMLElement} [details] Takes the message, the rule and the contexts, which otherwise
 *   stand under the proof.
 */

/**
 * Shows a proof in an element, which must have a height of its own. It needs `viewer.css`.
 * @param {HTMLElement} element
 * @param {ProofData} data
 * @param {ViewerOptions} [options]
 */
export function mountViewer(element, data, options = {}) {
  return new Viewer(element, data, options);
}

/** @param {ProofData} data */
function freshState(data) {
  const steps = new Steps(data.steps);
  return { data, steps, folds: new Folds(steps), failures: steps.failures(), selected: 0 };
}

export class Viewer {
  #root = create("div", "tw-viewer");
  #details = create("div", "tw-details");
  #toolbar = new Toolbar(this);
  #pane;
  #state;
  #options;
  /** The line that the details tell about. */
  #described = 0;
  #lifetime = new AbortController();

  /**
   * @param {HTMLElement} element
   * @param {ProofData} data
   * @param {ViewerOptions} options
   */
  constructor(element, data, options) {
    this.#state = freshState(data);
    this.#options = options;
    this.#pane = new ProofPane(this.#state);
    this.#root.append(this.#toolbar.element, this.#pane.element);
    (options.details ?? this.#root).append(this.#details);
    element.append(this.#root);
    this.#listen();
    this.#show();
  }

  /** A host may add controls of its own. */
  get toolbar() {
    return this.#toolbar.element;
  }

  get selected() {
    return this.#state.selected;
  }

  get hasSteps() {
    return this.#state.steps.count > 0;
  }

  /** Whether the proof is being shown step by step. */
  get isStepping() {
    return this.#state.folds.isStepping;
  }

  get hasFailures() {
    return this.#state.failures.length > 0;
  }

  /**
   * Shows another proof, unfolded, with the same scroll position and the same line selected.
   * @param {ProofData} data
   */
  update(data) {
    const selected = this.selected < data.steps.length ? this.selected : 0;
    this.#state = { ...freshState(data), selected };
    this.#show();
  }

  /**
   * Goes to a step, and opens what hides it.
   * @param {number} line
   */
  select(line) {
    const { steps, folds } = this.#state;
    if (line < 0 || line >= steps.count) return;
    this.#state.selected = line;
    if (folds.reveal(line)) this.#refold();
    this.#pane.reveal(line);
    this.#pane.mark("tw-selected", line);
    this.#pane.mark("tw-pointed", -1);
    this.#describe(line);
  }

  /**
   * Goes to the smallest phrase around a part of the source.
   * @param {number} from
   */
  selectAt(from, to = from) {
    this.select(this.#state.steps.around([from, to]));
  }

  /**
   * Goes to the failure that one of the proof's messages is about, and shows the message.
   * @param {number} index
   */
  selectMessage(index) {
    const message = this.#state.data.messages[index];
    if (!message) return;
    if (message.step !== undefined) this.select(message.step);
    else if (message.span) this.selectAt(...message.span);
    this.#drawDetails(this.selected, [message]);
  }

  focus() {
    this.#pane.element.focus({ preventScroll: true });
  }

  destroy() {
    this.#lifetime.abort();
    this.#root.remove();
    this.#details.remove();
  }

  toRoot() {
    this.#choose(0);
  }

  toPremise() {
    this.#choose(this.#state.steps.premises(this.selected).at(0));
  }

  toConclusion() {
    this.#choose(this.#state.steps.parent(this.selected));
  }

  /** @param {1 | -1} direction */
  toSibling(direction) {
    const { steps, selected } = this.#state;
    const row = selected > 0 ? steps.premises(steps.parent(selected)) : [];
    this.#choose(row[row.indexOf(selected) + direction]);
  }

  /**
   * Goes to the next or the last step that no fold hides.
   * @param {1 | -1} direction
   */
  toNeighbour(direction) {
    const { steps, folds, selected } = this.#state;
    const next = folds.has(selected) ? steps.at(selected).end : selected + 1;
    this.#choose(direction > 0 ? next : folds.inSight(selected - 1));
  }

  /** @param {1 | -1} direction */
  toFailure(direction) {
    const { failures, selected } = this.#state;
    const lines = direction > 0 ? failures : failures.toReversed();
    this.#choose(lines.find((line) => (line - selected) * direction > 0) ?? lines.at(0));
  }

  /**
   * Folds a step, or opens it by one level.
   * @param {number | undefined} line
   */
  toggle(line) {
    if (line === undefined) return;
    const { folds } = this.#state;
    if (folds.has(line)) folds.open(line);
    else folds.fold(line);
    this.#refold();
    this.#choose(line);
  }

  foldAll() {
    this.#state.folds.foldAll();
    this.#refold();
    this.#choose(0);
  }

  openNext() {
    this.toggle(this.#state.folds.nextToOpen(this.selected));
  }

  foldLast() {
    this.toggle(this.#state.folds.lastOpened(this.selected));
  }

  openAll() {
    this.#state.folds.openAll();
    this.#refold();
    this.#pane.reveal(this.selected);
  }

  /** @param {number | undefined} line */
  #choose(line) {
    const { steps } = this.#state;
    if (line === undefined || line < 0 || line >= steps.count) return;
    this.select(line);
    this.#options.onSelect?.({ line, span: steps.span(line) });
  }

  #show() {
    this.#root.classList.toggle("tw-empty", !this.hasSteps);
    this.#toolbar.refresh();
    this.#pane.show(this.#state);
    this.#describe(this.selected);
  }

  #refold() {
    this.#toolbar.refresh();
    this.#pane.redraw();
  }

  /** @param {number} line */
  #describe(line) {
    const { data, steps } = this.#state;
    this.#drawDetails(line, messagesAbout(data, steps, line));
    // The root's phrase is the whole program, and marking that would say nothing.
    this.#options.onMark?.(line > 0 ? steps.span(line) : undefined);
  }

  /** @type {(line: number, messages: Message[]) => void} */
  #drawDetails(line, messages) {
    this.#described = line;
    drawDetails(this.#details, this.#state.data, this.#state.steps, line, messages);
  }

  /** @param {number} line */
  #point(line) {
    this.#pane.mark("tw-pointed", line === this.selected ? -1 : line);
    if (line !== this.#described) this.#describe(line);
  }

  #listen() {
    const [pane, { signal }] = [this.#pane.element, this.#lifetime];
    this.#root.addEventListener("keydown", (event) => pressKey(this, event));
    pane.addEventListener("click", (event) => {
      const { line, node } = lineUnder(event);
      if (node?.matches(".tw-label, .tw-fold")) this.toggle(line);
      else this.#choose(line);
    });
    // Not `pointerover`, which a scroll by the keys would fire under a pointer that is at rest.
    pane.addEventListener("pointermove", (event) => {
      const { line } = lineUnder(event);
      if (line !== undefined && event.pointerType !== "touch") this.#point(line);
    });
    pane.addEventListener("pointerleave", () => this.#point(this.selected));

    let width = pane.clientWidth;
    const observer = new ResizeObserver(() => {
      this.#pane.resize();
      if (pane.clientWidth !== width) this.#describe(this.selected);
      width = pane.clientWidth;
    });
    observer.observe(pane);
    signal.addEventListener("abort", () => observer.disconnect());

    /** @type {HTMLElement | undefined} */
    let paper;
    const print = () => {
      paper?.remove();
      paper = this.#pane.drawForPaper();
    };
    addEventListener("beforeprint", print, { signal });
    addEventListener("afterprint", () => paper?.remove(), { signal });
  }
}

/** @param {Event} event */
function lineUnder({ target }) {
  const node = target instanceof Element ? target.closest("[data-line]") : null;
  return { node, line: node ? Number(node.getAttribute("data-line")) : undefined };
}
