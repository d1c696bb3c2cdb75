import { prove } from "../prove/mode.ts";
import { hunt } from "./hunt.ts";
import { mark } from "./mark.ts";
import type { Mode } from "./mode.ts";
import { proof } from "./proof.ts";
import { run } from "./run.ts";
import { trace } from "./trace.ts";

/** In the order of their tabs. */
export const MODES: [Mode, ...Mode[]] = [proof, prove, mark, run, trace, hunt];
