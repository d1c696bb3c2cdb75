import type { Location, Message } from "../engine/protocol.ts";
import { button, element, prose } from "./dom.ts";

/** More than these would only slow the page. */
const MOST_LISTED = 50;

/** Gives the way to a place, if it is in an editor. */
type Reveal = (place: Location) => (() => void) | undefined;

export function messageList(messages: Message[], reveal: Reveal): HTMLElement {
  const item = ({ warning, text, place, details }: Message) => {
    const row = element("li", { className: warning ? "warning" : "error" }, element("p", {}, ...prose(text)));
    if (place) row.prepend(link(place, reveal));
    for (const detail of details) {
      const parts = prose(detail).flatMap((part) => (typeof part === "string" ? withLinks(part, reveal) : part));
      row.append(element("p", { className: "detail" }, ...parts));
    }
    return row;
  };
  const list = element("ul", { className: "messages" }, ...messages.slice(0, MOST_LISTED).map(item));
  if (messages.length > MOST_LISTED) list.append(element("li", {}, `and ${messages.length - MOST_LISTED} more`));
  return list;
}

function link(place: Location, reveal: Reveal): HTMLElement {
  const [label, go] = [`${place.file}:${place.range.start.line + 1}`, reveal(place)];
  return go ? button(label, go, "place") : element("span", { className: "place" }, label);
}

/** A note names a rule's place as in `(twhile.rules:74)`. The brackets go, or a line could end in one. */
function withLinks(text: string, reveal: Reveal): (Node | string)[] {
  return text.split(/\(?(?<![\w.-])([\w.-]+:[1-9]\d{0,8})\b\)?/).map((part, index) => {
    if (index % 2 === 0) return part;
    const [file = "", line] = part.split(":");
    const start = { line: Number(line) - 1, character: 0 };
    return link({ file, range: { start, end: start } }, reveal);
  });
}
