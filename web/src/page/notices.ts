import { button, byId, element } from "./dom.ts";

const TOAST_MS = 3000;

let timer: ReturnType<typeof setTimeout> | undefined;

/** Says something that goes away by itself. */
export function toast(text: string): void {
  const place = byId("toast", HTMLElement);
  place.textContent = text;
  clearTimeout(timer);
  timer = setTimeout(() => place.replaceChildren(), TOAST_MS);
}

/** Says something that stays until it is dismissed, or one of its actions is taken. */
export function notice(text: string | Node, actions: Record<string, () => void> = {}): void {
  const place = byId("notice", HTMLElement);
  const choice = (label: string) => {
    const choose = () => {
      place.replaceChildren();
      actions[label]?.();
    };
    return button(label, choose, "quiet");
  };
  place.replaceChildren(element("p", {}, text), ...[...Object.keys(actions), "Dismiss"].map(choice));
}

/** A site that is served without HTTPS has no clipboard, so there the text is shown to be copied by hand. */
export async function copy(what: string, text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}.`);
  } catch {
    const field = element("textarea", { value: text, readOnly: true, rows: 2 });
    notice(element("label", { className: "field" }, `Copy ${what} from here:`, field));
    field.focus();
    field.select();
  }
}
