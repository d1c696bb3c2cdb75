// Tells about one step: why it failed, its rule, and its contexts.

/** @import { Message, ProofData } from "./data.js" */
/** @import { Steps } from "./steps.js" */
import { drawContext } from "./contexts.js";
import { create, withCode } from "./dom.js";
import { drawTree } from "./tree.js";

/**
 * The messages about a step's failure, or about those that are left out above it.
 * Without a proof, the first message tells why there is none.
 * @type {(data: ProofData, steps: Steps, line: number) => Message[]}
 */
export function messagesAbout({ messages }, steps, line) {
  if (steps.count === 0) return messages.slice(0, 1);
  const { elided, hasFailure } = steps.at(line);
  const around = elided && hasFailure ? steps.span(line) : undefined;
  return messages.filter(({ step, span }) => {
    if (step !== undefined) return step === line;
    return around && span && around[0] <= span[0] && span[1] <= around[1];
  });
}

/**
 * @param {HTMLElement} pane
 * @param {ProofData} data
 * @param {Steps} steps
 * @param {number} line
 * @param {Message[]} messages
 */
export function drawDetails(pane, data, steps, line, messages) {
  pane.replaceChildren(...messages.map(drawMessage));
  pane.scrollTop = 0;
  if (line >= steps.count) return;

  const concluded = steps.nearest(line, (step) => step.rule !== undefined);
  const figure = data.rules[concluded?.rule ?? -1]?.figure;
  const known = concluded === steps.at(line) ? "By the rule" : "A premise of the rule";
  const unknown = concluded ? "A hole to fill" : "No rule applies";
  const rule = create("section", "tw-rule", create("h3", "", figure ? known : unknown));
  const places = steps.nearest(line, (step) => step.contexts)?.contexts ?? [];
  pane.append(rule);
  if (figure) {
    // The rule is drawn with the pane to itself, and then leaves the rest to the contexts.
    const tree = drawTree(figure, rule).firstElementChild;
    rule.style.flex = `0 1 ${(tree?.clientWidth ?? 0) + 12}px`;
  }
  pane.append(...places.map((place) => drawContext(data.contexts, place)));
}

/** @param {Message} message */
function drawMessage({ text, warning, labels, notes, helps }) {
  const remarks = create("dl", "");
  /** @type {(kind: string, remark: string) => void} */
  const add = (kind, remark) => {
    remarks.append(create("dt", "", kind), create("dd", "", ...withCode(remark)));
  };
  for (const [line, label] of labels) add(`line ${line}`, label);
  for (const note of notes) add("note", note);
  for (const help of helps) add("help", help);
  const classes = warning ? "tw-message tw-warning" : "tw-message";
  return create("section", classes, create("p", "", ...withCode(text)), remarks);
}
