// The fields in which a student fills in what the rules leave open.

import { button, element } from "../page/dom.ts";
import type { Move, Unknown } from "./types.ts";

export function unknownField(unknown: Unknown, symbols: string[], onFill: (move: Move) => void): HTMLElement {
  const { at, metavariable, name, sort, value } = unknown;
  const label = name ?? metavariable;
  const field = element("input", {
    value: value ?? "",
    placeholder: sort,
    ariaLabel: `Value of ${label}`,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: false,
  });
  const key = (symbol: string) => {
    const insert = () => {
      field.setRangeText(symbol, field.selectionStart ?? 0, field.selectionEnd ?? 0, "end");
      field.focus();
    };
    // The field keeps the focus, and so a phone keeps its keyboard.
    return Object.assign(button(symbol, insert, "prove-symbol"), {
      onpointerdown: () => false,
      onmousedown: () => false,
    });
  };
  const onsubmit = (event: Event) => {
    event.preventDefault();
    onFill({ at, action: { fill: { metavariable, value: field.value } } });
  };
  return element(
    "form",
    { className: "prove-unknown", onsubmit },
    element("label", {}, element("span", { className: "tw-math" }, `${label} =`), field),
    element("button", {}, "Fill in"),
    ...symbols.map(key),
  );
}
