// The page follows the system's scheme, unless the visitor has chosen the other.

import { Storage } from "../work/storage.ts";
import { byId } from "./dom.ts";

const storage = new Storage("localStorage");
const { style } = document.documentElement;

style.colorScheme = storage.get("scheme") ?? "";
byId("theme", HTMLButtonElement).onclick = () => {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  style.colorScheme = style.colorScheme === other ? "" : other;
  storage.set("scheme", style.colorScheme);
};
