// One program: its listing and its messages, tied to the viewer of its proof.

/** @import { ProofData, Span } from "../viewer/data.js" */
import { create, withCode } from "../viewer/dom.js";
import { mountViewer } from "../viewer/viewer.js";
import { Listing } from "./listing.js";

/**
 * @param {HTMLElement} parent
 * @param {ProofData} data
 * @param {() => void} onSelect Hears whenever the user has chosen a step.
 */
export function mountReport(parent, data, onSelect) {
  const listing = new Listing(data.source);
  const [messages, details, proof] = [create("div", "messages"), create("div", "details"), create("div", "proof")];
  const report = parent.appendChild(create("div", "report"));
  report.append(listing.element, messages, proof, details);
  const faults = data.messages.flatMap(({ span, warning }) => (span && !warning ? [span] : []));
  listing.highlight("fault", faults);

  /** @type {Span | undefined} */
  let marked;
  /** @param {Span | undefined} span */
  const onMark = (span) => {
    marked = span;
    listing.highlight("phrase", span ? [span] : []);
    if (span) listing.reveal(span[0]);
  };
  const viewer = mountViewer(proof, data, { details, onMark, onSelect });

  data.messages.forEach(({ text, sourceLine, span, warning }, index) => {
    const place = create("span", "place", `line ${sourceLine}`);
    const words = create("span", "", ...withCode(text));
    const button = messages.appendChild(create("button", warning ? "warning" : "", place, words));
    button.addEventListener("click", (event) => {
      viewer.selectMessage(index);
      if (span) listing.reveal(span[0]);
      if (event.detail > 0) viewer.focus();
      onSelect();
    });
  });

  listing.element.addEventListener("click", (event) => {
    const offset = listing.offsetAt(event);
    if (offset === undefined || !getSelection()?.isCollapsed) return;
    viewer.selectAt(offset, offset + 1);
    viewer.focus();
    onSelect();
  });
  listing.element.addEventListener("keydown", (event) => {
    if (event.key === "Enter") {
      viewer.focus();
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      const direction = event.key === "ArrowUp" ? -1 : 1;
      viewer.select(stepOnNextLine(data, listing, marked?.[0] ?? 0, direction));
      onSelect();
    } else {
      return;
    }
    event.preventDefault();
  });

  return {
    viewer,
    destroy() {
      viewer.destroy();
      report.remove();
    },
  };
}

/**
 * The first step on the nearest line after an offset's, or before it, that starts a phrase; or -1.
 * @type {(data: ProofData, listing: Listing, offset: number, direction: 1 | -1) => number}
 */
function stepOnNextLine({ steps }, listing, offset, direction) {
  const here = listing.lineAt(offset);
  let best = { line: -1, distance: Infinity, start: Infinity };
  steps.forEach(({ span }, line) => {
    if (!span) return;
    const [start, distance] = [span[0], (listing.lineAt(span[0]) - here) * direction];
    const isNearer = distance < best.distance || (distance === best.distance && start < best.start);
    if (distance > 0 && isNearer) best = { line, distance, start };
  });
  return best.line;
}
