// Draws the bindings of a step's context.

/** @import { Binding, Context, Formula } from "./data.js" */
import { create } from "./dom.js";
import { drawFormula } from "./formula.js";

/** More rows than this wait behind a button. */
const FIRST_ROWS = 300;

/** A closure's context may hold closures, and so double in size at each level. */
const MOST_INNER_BINDINGS = 2000;

/**
 * @param {Context[]} contexts
 * @param {number} place
 */
export function drawContext(contexts, place) {
  const bindings = visibleBindings(contexts, place);
  const heading = create("h3", "tw-math", drawFormula(contexts[place]?.name ?? []));
  const section = create("section", "tw-context", heading);
  /** @param {Binding} binding */
  const addRow = (binding) => {
    const row = drawFormula(bindingRuns(contexts, binding, { left: MOST_INNER_BINDINGS }));
    row.classList.toggle("tw-built-in", binding.builtIn === true);
    section.append(row);
  };
  bindings.slice(0, FIRST_ROWS).forEach(addRow);
  if (bindings.length === 0) section.append(create("p", "tw-remark", "No bindings"));
  if (bindings.length > FIRST_ROWS) {
    const more = section.appendChild(create("button", "", `Show all ${bindings.length}`));
    more.addEventListener("click", () => {
      more.remove();
      bindings.slice(FIRST_ROWS).forEach(addRow);
    });
  }
  return section;
}

/** @type {(contexts: Context[], binding: Binding, budget: {left: number}) => Formula} */
function bindingRuns(contexts, { key, value }, budget) {
  const runs = value.flatMap((part) => {
    if (typeof part !== "number") return part;
    if (budget.left <= 0) return ["r…"];
    const inner = visibleBindings(contexts, part);
    // Each level costs a few more, which bounds the depth too.
    budget.left -= inner.length + 10;
    const items = inner.flatMap((binding) => ["r, ", ...bindingRuns(contexts, binding, budget)]);
    return ["r[", ...items.slice(1), "r]"];
  });
  return [...key, "r ↦ ", ...runs];
}

/**
 * Makes a context's changes again from the first. The program's names come before built-in ones.
 * @type {(contexts: Context[], place: number) => Binding[]}
 */
function visibleBindings(contexts, place) {
  const history = [];
  for (let next = contexts[place]; next; next = contexts[next.parent ?? -1]) history.push(next);

  /** @type {Map<string, Binding[]>} */
  const declared = new Map();
  /** @type {string[][]} */
  const scopes = [[]];
  for (const { change, bindings } of history.reverse()) {
    if (change === "open") scopes.push([]);
    if (change === "close") scopes.pop()?.forEach((key) => declared.get(key)?.pop());
    for (const binding of bindings) {
      const key = binding.key.join();
      const shadowed = declared.get(key) ?? [];
      const old = change === "update" ? shadowed.pop() : undefined;
      if (change !== "update") scopes.at(-1)?.push(key);
      shadowed.push(old ? { ...old, value: binding.value } : binding);
      declared.set(key, shadowed);
    }
  }
  const visible = [...declared.values()].flatMap((shadowed) => shadowed.slice(-1));
  return visible.sort((left, right) => Number(left.builtIn ?? 0) - Number(right.builtIn ?? 0));
}
