// The program with its lines' numbers. Long lines wrap.

/** @import { Span } from "../viewer/data.js" */
import { create } from "../viewer/dom.js";

/** The browser lays out only those groups of lines that are in sight. */
const GROUP_LINES = 200;

export class Listing {
  element = create("div", "listing");
  /** @type {{start: number, text: Text}[]} */
  #lines = [];

  /** @param {string} source */
  constructor(source) {
    Object.assign(this.element, { tabIndex: 0, role: "group", ariaLabel: "Source" });
    let [start, group] = [0, this.element];
    for (const line of source.trimEnd().split("\n")) {
      if (this.#lines.length % GROUP_LINES === 0) {
        group = this.element.appendChild(create("div", "group"));
      }
      const text = new Text(line);
      const row = group.appendChild(create("div", "", text));
      row.dataset.number = String(this.#lines.push({ start, text }));
      start += line.length + 1;
    }
    this.element.style.setProperty("--digits", String(String(this.#lines.length).length));
    const columns = this.#lines.reduce((most, { text }) => Math.max(most, text.length), 0);
    this.element.style.setProperty("--columns", String(columns));
  }

  /**
   * The index of the line that an offset is on.
   * @param {number} offset
   */
  lineAt(offset) {
    let [low, high] = [0, this.#lines.length];
    while (low + 1 < high) {
      const middle = (low + high) >> 1;
      if ((this.#lines[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low;
  }

  /**
   * The offset of the character that a click hit.
   * @param {MouseEvent} event
   */
  offsetAt({ clientX, clientY }) {
    const caret = document.caretPositionFromPoint(clientX, clientY);
    const line = this.#lines.find(({ text }) => text === caret?.offsetNode);
    if (!caret || !line) return undefined;
    // The caret is at the nearer side of that character.
    const isAfter = caret.offset === line.text.length || (caret.getClientRect()?.left ?? 0) > clientX;
    const indent = Math.max(line.text.data.search(/\S/), 0);
    return line.start + Math.max(caret.offset - Number(isAfter), indent);
  }

  /**
   * @param {"phrase" | "fault"} name
   * @param {Span[]} spans
   */
  highlight(name, spans) {
    const highlight = new Highlight();
    for (const span of spans) highlight.add(this.#range(span));
    CSS.highlights.set(name, highlight);
  }

  /** @param {number} offset */
  reveal(offset) {
    const row = this.#lines[this.lineAt(offset)]?.text.parentElement;
    if (!row) return;
    const [place, pane] = [row.getBoundingClientRect(), this.element.getBoundingClientRect()];
    if (place.top < pane.top || place.bottom > pane.bottom) {
      this.element.scrollTop += place.top - pane.top - pane.height / 3;
    }
  }

  /** @param {Span} span */
  #range([from, to]) {
    const range = new Range();
    range.setStart(...this.#place(from));
    range.setEnd(...this.#place(to));
    return range;
  }

  /** @type {(offset: number) => [Text, number]} */
  #place(offset) {
    const { start, text } = this.#lines[this.lineAt(offset)] ?? { start: 0, text: new Text() };
    return [text, Math.min(offset - start, text.length)];
  }
}
