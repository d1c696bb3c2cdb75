import type { Storage } from "../work/storage.ts";
import { byId } from "./dom.ts";

/** The page follows the system's scheme, unless the visitor has chosen the other. */
export function offerTheme(storage: Storage): void {
  const { style } = document.documentElement;
  style.colorScheme = storage.get("scheme") ?? "";
  byId("theme", HTMLButtonElement).onclick = () => {
    const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
    style.colorScheme = style.colorScheme === other ? "" : other;
    storage.set("scheme", style.colorScheme);
  };
}
