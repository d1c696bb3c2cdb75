// Fetches and unpacks what `build-engine.js` made. A module that imports this one waits for it.

import { XzReadableStream } from "xz-decompress";

import address from "../../engine/pkg/engine.xz?url";
import { byId } from "../page/dom.ts";

async function load(): Promise<{ module: WebAssembly.Module; files: Record<string, string> }> {
  const { ok, status, body } = await fetch(address);
  if (!ok || !body) throw new Error(`the host answered ${status}`);
  const pack = new Uint8Array(await new Response(new XzReadableStream(body)).arrayBuffer());
  let offset = 0;
  const take = (length: number) => new TextDecoder().decode(pack.subarray(offset, (offset += length)));
  const lengths = JSON.parse(take(pack.indexOf("\n".charCodeAt(0)) + 1)) as [string, number][];
  const files = Object.fromEntries(lengths.map(([path, length]) => [path, take(length)]));
  return { module: await WebAssembly.compile(pack.subarray(offset)), files };
}

const loading = byId("loading", HTMLElement);

/** The engine, and the repository's rule files and examples by path. */
export const { module: MODULE, files: FILES } = await load().catch((error: unknown) => {
  loading.textContent = `The playground could not be loaded (${String(error)}). Reload the page to try again.`;
  throw error;
});

loading.remove();
document.body.classList.remove("loading");
