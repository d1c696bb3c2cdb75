// Text that the library lays out in columns, as for a terminal.

import Anser from "anser";

import { element } from "./dom.ts";

/** A narrower panel scrolls sideways, since shorter lines would leave out too much. */
const LEAST_COLUMNS = 64;

/** The width of a column of `pre`, with a little to spare. */
const COLUMN_PIXELS = 8;

export function columnsOf(panel: HTMLElement): number {
  const padding = 96;
  return Math.max(LEAST_COLUMNS, Math.floor((panel.clientWidth - padding) / COLUMN_PIXELS));
}

/** Shows text with its ANSI styles. */
export function terminal(text: string): HTMLElement {
  const runs = Anser.ansiToJson(text, { use_classes: true, remove_empty: true }).map(({ content, fg, decorations }) => {
    const className = [fg, ...decorations.map((name) => `ansi-${name}`)].filter(Boolean).join(" ");
    return className ? element("span", { className }, content) : content;
  });
  const block = element("pre", { className: "terminal", tabIndex: 0 });
  // There may be more runs than a call can take as arguments.
  for (const run of runs) block.append(run);
  return block;
}
