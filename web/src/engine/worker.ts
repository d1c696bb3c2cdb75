// Runs the engine off the page's thread. The first message is a `Setup`, and each later one a `Request`.

import { TOO_DEEP, type Reply, type Request, type Setup } from "./protocol.ts";

interface Exports {
  memory: WebAssembly.Memory;
  reserve(length: number): number;
  respond(): void;
}

/** An instance's memory never shrinks, so one that has grown past this is replaced. */
const KEPT_BYTES = 256 << 20;

class Instance {
  readonly #exports: Exports;
  #reply = "";
  #panic: string | undefined;

  constructor({ module, folder }: Setup) {
    const worker = {
      now: () => performance.now(),
      send_reply: (start: number, length: number) => (this.#reply = this.#read(start, length)),
      send_panic: (start: number, length: number) => (this.#panic = this.#read(start, length)),
      send_progress: (start: number, length: number) => {
        postMessage({ progress: JSON.parse(this.#read(start, length)) as unknown } satisfies Reply);
      },
    };
    this.#exports = new WebAssembly.Instance(module, { worker }).exports as unknown as Exports;
    this.ask({ kind: "folder", parameters: folder });
  }

  get isLarge(): boolean {
    return this.#exports.memory.buffer.byteLength > KEPT_BYTES;
  }

  ask(request: Request): Reply {
    // JSON would escape half of a surrogate pair, and no Rust string can hold one.
    const json = JSON.stringify(request, (_, value: unknown) =>
      typeof value === "string" ? value.toWellFormed() : value,
    );
    const bytes = new TextEncoder().encode(json);
    try {
      const start = this.#exports.reserve(bytes.length);
      new Uint8Array(this.#exports.memory.buffer).set(bytes, start);
      this.#exports.respond();
      return JSON.parse(this.#reply) as Reply;
    } catch (error) {
      return { crashed: this.#cause(error) };
    }
  }

  #read(start: number, length: number): string {
    return new TextDecoder().decode(new Uint8Array(this.#exports.memory.buffer, start, length));
  }

  #cause(error: unknown): string {
    if (this.#panic !== undefined) return `This is a bug in twhile, which ${this.#panic}`;
    // Rust traps without a panic only when it gets no memory. A full stack is any other error.
    const isOutOfMemory = error instanceof WebAssembly.RuntimeError && error.message.includes("unreachable");
    const cause = isOutOfMemory ? "needs more memory than a browser gives" : TOO_DEEP;
    return `This ${cause}. The \`twhile\` command can take more.`;
  }
}

onmessage = ({ data: setup }: MessageEvent<Setup>) => {
  let instance = new Instance(setup);
  onmessage = ({ data: request }: MessageEvent<Request>) => {
    const reply = instance.ask(request);
    postMessage(reply);
    if ("crashed" in reply || instance.isLarge) instance = new Instance(setup);
  };
};
