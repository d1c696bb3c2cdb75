import { XzReadableStream } from "xz-decompress";

import address from "../../engine/pkg/engine.wasm.xz?url";

export async function compileEngine(): Promise<WebAssembly.Module> {
  const { ok, status, body } = await fetch(address);
  if (!ok || !body) throw new Error(`the host answered ${status}`);
  return WebAssembly.compile(await new Response(new XzReadableStream(body)).arrayBuffer());
}
