// A link's fragment: a version, a dot, and deflated JSON in base64url. The deflate stream has a checksum.

import { Refusal } from "../engine/engine.ts";
import type { Subject, TextFile } from "../engine/protocol.ts";
import { CATALOGUE } from "./catalogue.ts";
import { ENTRIES, SUBJECTS, type Entries } from "./work.ts";

export interface Link extends Partial<Entries> {
  /** A rule file, or the id of one in the catalogue, which makes a far shorter link. */
  rules: TextFile | string;
  program: TextFile;
  subject: Subject;
  mode: string;
}

const VERSION = "v1";

/** A few bytes can inflate to more than a page can hold. */
const MOST_BYTES = 4 << 20;

const DAMAGED = "This link is damaged, and may have been cut short. Ask for it again, or copy all of it.";

export async function encode(link: Link): Promise<string> {
  const deflated = new Blob([JSON.stringify(link)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Throws a `Refusal` that says what is wrong with the link. */
export async function decode(fragment: string): Promise<Link> {
  // A sentence's full stop or bracket often sticks to the end of a link.
  const [, version, payload = ""] = /^(v\d+)\.([\w-]*)[.,;:!?)\]]*$/.exec(fragment) ?? [];
  if (version === undefined) throw new Refusal(DAMAGED);
  if (version !== VERSION) throw new Refusal("This link was made by a newer playground than this one.");
  const link = await inflate(payload).catch((error: unknown) => {
    throw error instanceof Refusal ? error : new Refusal(DAMAGED);
  });
  if (!isLink(link)) throw new Refusal(DAMAGED);
  if (typeof link.rules === "string" && !CATALOGUE.some(({ id }) => id === link.rules)) {
    throw new Refusal("This link names a language that this playground does not have.");
  }
  return link;
}

async function inflate(payload: string): Promise<unknown> {
  const binary = atob(payload.replaceAll("-", "+").replaceAll("_", "/"));
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      size += chunk.length;
      if (size > MOST_BYTES) controller.terminate();
      else controller.enqueue(chunk);
    },
  });
  const deflated = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]).stream();
  const text = await new Response(deflated.pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded)).text();
  if (size > MOST_BYTES) throw new Refusal("This link holds more text than the playground can open.");
  return JSON.parse(text);
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

function isFile(value: unknown): value is TextFile {
  return isRecord(value) && typeof value.name === "string" && typeof value.text === "string";
}

export function isLink(value: unknown): value is Link {
  return (
    isRecord(value) &&
    (typeof value.rules === "string" || isFile(value.rules)) &&
    isFile(value.program) &&
    SUBJECTS.some((subject) => subject === value.subject) &&
    typeof value.mode === "string" &&
    ENTRIES.every((entry) => typeof (value[entry] ?? "") === "string")
  );
}
