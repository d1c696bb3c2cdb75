// A scrolling list that draws only the items near the part in sight. Padding stands in for the rest.

import { create } from "./dom.js";

/** The height of an item that has never been drawn, in pixels. */
const GUESSED_HEIGHT = 220;

/** Browsers lay out nothing much taller than this. */
const MOST_HEIGHT = 12_000_000;

/** So many screens on each side are drawn while the reader is idle, for the browser's Find. */
const IDLE_SCREENS = 30;

export class LazyList {
  #scroller;
  #content = create("div", "");
  #draw;
  #count = 0;
  /** The index of the content's first child. */
  #first = 0;
  /** @type {Map<number, number>} */
  #heights = new Map();
  #timer = 0;

  /**
   * @param {HTMLElement} scroller
   * @param {(index: number, item: HTMLElement) => void} draw
   */
  constructor(scroller, draw) {
    this.#scroller = scroller;
    this.#draw = draw;
    scroller.append(this.#content);
    scroller.addEventListener("scroll", () => {
      this.scrollTo(...this.position(), scroller.clientHeight / 2);
    });
  }

  /**
   * The first item in sight, and how many of its pixels have scrolled past.
   * @returns {[number, number]}
   */
  position() {
    let [index, offset] = [0, this.#scroller.scrollTop];
    while (index + 1 < this.#count && offset >= this.#height(index)) {
      offset -= this.#height(index++);
    }
    return [index, offset];
  }

  /**
   * Draws the list afresh with so many items.
   * @param {number} count
   * @param {[number, number]} position
   */
  redraw(count, [index, offset]) {
    this.#count = count;
    this.#content.replaceChildren();
    if (index < count) this.scrollTo(index, offset);
    else this.scrollTo(Math.max(count - 1, 0), 0);
    this.#drawLater(1, 400);
  }

  /** @type {(screens: number, delay: number) => void} */
  #drawLater(screens, delay) {
    clearTimeout(this.#timer);
    if (screens > IDLE_SCREENS || this.#content.childElementCount === this.#count) return;
    this.#timer = window.setTimeout(() => {
      this.scrollTo(...this.position(), screens * this.#scroller.clientHeight);
      this.#drawLater(screens + 0.5, 20);
    }, delay);
  }

  /** @param {number} index */
  isDrawn(index) {
    return this.#first <= index && index < this.#end();
  }

  /**
   * Goes to a position, and draws what is in sight there or within `margin` pixels of it.
   * @param {number} index
   * @param {number} offset
   */
  scrollTo(index, offset, margin = 0) {
    const view = this.#scroller.clientHeight;
    if (view === 0) return;
    if (index < this.#first - 1 || index > this.#end() || !this.#content.hasChildNodes()) {
      this.#content.replaceChildren();
      this.#first = index;
    }
    const below = () => this.#extent(index, this.#end()) - offset;
    while (this.#first > index) this.#add(--this.#first, "prepend");
    while (this.#end() < this.#count && below() < view + margin) this.#add(this.#end(), "append");
    const needed = margin + Math.max(view - below(), 0) - offset;
    while (this.#first > 0 && this.#extent(this.#first, index) < needed) {
      this.#add(--this.#first, "prepend");
    }
    this.#content.style.paddingTop = `${this.#extent(0, this.#first)}px`;
    this.#content.style.paddingBottom = `${this.#extent(this.#end(), this.#count)}px`;
    // Setting it for nothing would stop a scroll that is under way.
    const top = this.#extent(0, index) + offset;
    if (Math.abs(this.#scroller.scrollTop - top) >= 1) this.#scroller.scrollTop = top;
  }

  /** @type {(index: number, side: "prepend" | "append") => void} */
  #add(index, side) {
    const item = create("div", "tw-piece");
    this.#content[side](item);
    this.#draw(index, item);
    this.#heights.set(index, item.getBoundingClientRect().height);
  }

  #end() {
    return this.#first + this.#content.childElementCount;
  }

  #guess() {
    return Math.min(GUESSED_HEIGHT, Math.ceil(MOST_HEIGHT / this.#count));
  }

  /** @param {number} index */
  #height(index) {
    return this.#heights.get(index) ?? this.#guess();
  }

  /** @type {(from: number, to: number) => number} */
  #extent(from, to) {
    const guess = this.#guess();
    let sum = (to - from) * guess;
    for (const [index, height] of this.#heights) {
      if (from <= index && index < to) sum += height - guess;
    }
    return sum;
  }
}
