import type { Location, Message } from "../engine/protocol.ts";
import { button, element, prose } from "./dom.ts";

/** More than these would only slow the page. */
const MOST_LISTED = 50;

/** `reveal` gives the way to a place, if it is in an editor. */
export function messageList(messages: Message[], reveal: (place: Location) => (() => void) | undefined): HTMLElement {
  const item = ({ warning, text, place, details }: Message) => {
    const row = element("li", { className: warning ? "warning" : "error" }, element("p", {}, ...prose(text)));
    if (place) {
      const [label, go] = [`${place.file}:${place.range.start.line + 1}`, reveal(place)];
      row.prepend(go ? button(label, go, "place") : element("span", { className: "place" }, label));
    }
    row.append(...details.map((detail) => element("p", { className: "detail" }, ...prose(detail))));
    return row;
  };
  const list = element("ul", { className: "messages" }, ...messages.slice(0, MOST_LISTED).map(item));
  if (messages.length > MOST_LISTED) list.append(element("li", {}, `and ${messages.length - MOST_LISTED} more`));
  return list;
}
