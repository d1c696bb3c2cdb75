// The scrolling pane of a proof's pieces, cut for its own width, and their copy for a printer.

/** @import { ProofData } from "./data.js" */
/** @import { Steps } from "./steps.js" */
import { create, emOf } from "./dom.js";
import { Folds } from "./folds.js";
import { LazyList } from "./lazy-list.js";
import { cutFor, Pieces } from "./pieces.js";

/** @typedef {{data: ProofData, steps: Steps, folds: Folds, selected: number}} Shown */

/** What fits A4 and Letter at the printed size of type. */
const PAPER_EMS = 56;

export class ProofPane {
  element = create("div", "tw-proof");
  #list = new LazyList(this.element, (index, item) => {
    this.#drawPiece(index, item);
  });
  #shown;
  /** @type {Pieces | undefined} */
  #pieces;
  /**
   * The roots of the pieces that no fold hides.
   * @type {number[]}
   */
  #roots = [];
  #room = 0;
  /** The width that the pieces were drawn for, in pixels. */
  #width = 0;
  /** Whether the selected step was in sight at that width. */
  #showsSelected = true;

  /** @param {Shown} shown */
  constructor(shown) {
    this.#shown = shown;
    Object.assign(this.element, { tabIndex: 0, role: "tree", ariaLabel: "Proof" });
    this.element.addEventListener("scroll", () => {
      if (this.element.clientWidth !== this.#width) return;
      this.#showsSelected = this.#isInSight(this.#node(this.#shown.selected));
    });
  }

  /**
   * Shows another proof, scrolled as far as this one is.
   * @param {Shown} shown
   */
  show(shown) {
    this.#shown = shown;
    this.#pieces = undefined;
    this.redraw();
  }

  /** Draws what is in sight again, after a fold. */
  redraw() {
    const position = this.#list.position();
    this.#cut();
    this.#list.redraw(this.#roots.length, position);
  }

  /** Cuts the proof again if its width has changed, and keeps in sight what was. */
  resize() {
    const [index, offset] = this.#list.position();
    if (this.element.clientWidth === this.#width) return this.#list.scrollTo(index, offset);
    const [top, before] = [this.#roots[index] ?? 0, this.#pieces];
    this.#cut();
    const isSame = before === this.#pieces;
    this.#list.redraw(this.#roots.length, isSame ? [index, offset] : [this.#indexOf(top), 0]);
    if (this.#showsSelected) this.reveal(this.#shown.selected);
  }

  /**
   * Scrolls to a line that no fold hides.
   * @param {number} line
   */
  reveal(line) {
    const index = this.#indexOf(line);
    const wasInSight = this.#isInSight(this.#node(line));
    if (!this.#list.isDrawn(index)) this.#list.scrollTo(index, 0);
    const node = this.#node(line);
    if (!node) return;
    this.#showsSelected = true;
    const [place, pane] = [node.getBoundingClientRect(), this.element.getBoundingClientRect()];
    if (!wasInSight) {
      const top = node.closest(".tw-piece")?.getBoundingClientRect().top ?? place.top;
      this.#list.scrollTo(index, place.bottom - top - pane.height * 0.6);
    }
    const frame = node.closest(".tw-trees");
    if (frame && (place.left < pane.left || place.right > pane.right)) {
      frame.scrollLeft += place.left - pane.left;
    }
  }

  /**
   * Moves a class to the elements of one line.
   * @param {"tw-selected" | "tw-pointed"} className
   * @param {number} line
   */
  mark(className, line) {
    for (const node of this.element.querySelectorAll(`.${className}`)) {
      node.classList.remove(className);
    }
    const node = this.#node(line);
    node?.classList.add(className);
    if (className === "tw-selected") this.element.ariaActiveDescendantElement = node;
  }

  /** Draws every piece, unfolded, in an element that only a printer shows. */
  drawForPaper() {
    const { data, steps } = this.#shown;
    const paper = create("div", "tw-math");
    this.element.after(paper);
    const cut = cutFor(data, PAPER_EMS);
    if (cut) {
      const [pieces, folds] = [new Pieces(data, steps, cut), new Folds(steps)];
      for (const root of cut.roots) {
        pieces.draw(root, folds, paper.appendChild(create("div", "tw-piece")), PAPER_EMS);
      }
    }
    paper.classList.add("tw-paper");
    return paper;
  }

  #cut() {
    const { data, steps, folds } = this.#shown;
    this.#width = this.element.clientWidth;
    // The pieces' padding is not room.
    this.#room = this.#width / emOf(this.element) - 2;
    const cut = cutFor(data, this.#room);
    if (cut !== this.#pieces?.cut) this.#pieces = cut && new Pieces(data, steps, cut);
    this.#roots = folds.shown(cut?.roots ?? []);
  }

  /** @type {(index: number, item: HTMLElement) => void} */
  #drawPiece(index, item) {
    const { steps, folds, selected } = this.#shown;
    this.#pieces?.draw(this.#roots[index] ?? 0, folds, item, this.#room);
    for (const node of item.querySelectorAll(".tw-step")) {
      const line = Number(node.getAttribute("data-line"));
      node.role = "treeitem";
      if (steps.hasPremises(line)) node.ariaExpanded = String(!folds.has(line));
      if (line === selected) this.mark("tw-selected", line);
    }
  }

  /** @param {number} line */
  #indexOf(line) {
    return Math.max(this.#roots.indexOf(this.#pieces?.rootOf(line) ?? 0), 0);
  }

  /** @param {number} line */
  #node(line) {
    return this.element.querySelector(`.tw-step[data-line="${line}"]`);
  }

  /** @param {Element | null} node */
  #isInSight(node) {
    const [place, pane] = [node?.getBoundingClientRect(), this.element.getBoundingClientRect()];
    return place !== undefined && place.top >= pane.top && place.bottom <= pane.bottom;
  }
}
