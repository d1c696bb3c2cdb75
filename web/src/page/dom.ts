type Properties<E> = Partial<Omit<E, "children" | "style" | "innerHTML" | "outerHTML">>;

/** Makes an element. Strings become text, and never markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return element("button", { type: "button", className, onclick }, label);
}

/** An element of `index.html`. */
export function byId<E extends HTMLElement>(id: string, type: new () => E): E {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no ${type.name} #${id}`);
}

/** A sentence of the engine's, whose backticks enclose code. */
export function prose(text: string): (Node | string)[] {
  return text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

export function checkbox(label: string, onchange: () => void): [HTMLLabelElement, HTMLInputElement] {
  const box = element("input", { type: "checkbox", onchange });
  return [element("label", { className: "check" }, box, label), box];
}

/** A line that gives the outcome. */
export function verdict(tone: "good" | "bad" | "open", text: string): HTMLElement {
  return element("p", { className: `verdict ${tone}` }, ...prose(text));
}
