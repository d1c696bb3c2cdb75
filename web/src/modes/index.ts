import type { Mode } from "./mode.ts";
import { proof } from "./proof.ts";

/** In the order of their tabs. */
export const MODES: [Mode, ...Mode[]] = [proof];
