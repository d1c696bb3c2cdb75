// Puts requests to a worker, one at a time.
//
// Invariant: a request whose signal is aborted gets no answer, so a stale one cannot be shown.

import type { Answer, Kind, Message, Progress, Reply, Request, Requests, Setup } from "./protocol.ts";
// Its source is part of the page's, so a restart needs no network.
import EngineWorker from "./worker.ts?worker&inline";

/** Why a request has no answer. */
export class Refusal extends Error {
  readonly messages: Message[];

  constructor(reason: Message[] | string) {
    super();
    this.messages = typeof reason === "string" ? [{ warning: false, text: reason, place: null, details: [] }] : reason;
  }
}

interface Job {
  request: Request;
  signal: AbortSignal | undefined;
  onProgress: ((progress: never) => void) | undefined;
  result: PromiseWithResolvers<unknown>;
}

/** How long an abandoned request may go on. A restart costs more than most do, since it loads the rules again. */
const GRACE_MS = 400;

export class Engine {
  readonly #setup: Setup;
  #worker: Worker;
  readonly #waiting: Job[] = [];
  #running: Job | undefined;

  constructor(setup: Setup) {
    this.#setup = setup;
    this.#worker = this.#start();
  }

  /** Rejects with a `Refusal`, or with the signal's reason. */
  ask<K extends Kind>(
    kind: K,
    parameters: Requests[K]["parameters"],
    signal?: AbortSignal,
    onProgress?: (progress: Progress<K>) => void,
  ): Promise<Answer<K>> {
    const job: Job = { request: { kind, parameters }, signal, onProgress, result: Promise.withResolvers() };
    const abandon = () => {
      job.result.reject(signal?.reason);
      setTimeout(() => {
        if (this.#running === job) this.#restart();
      }, GRACE_MS);
    };
    if (signal?.aborted) abandon();
    signal?.addEventListener("abort", abandon);
    this.#waiting.push(job);
    this.#next();
    return job.result.promise.finally(() => signal?.removeEventListener("abort", abandon)) as Promise<Answer<K>>;
  }

  #start(): Worker {
    const worker = new EngineWorker();
    worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      this.#receive(data);
    };
    // As when the browser has no memory for another instance.
    worker.onerror = ({ message }) => {
      if (worker !== this.#worker || !this.#running) return;
      this.#running.result.reject(new Refusal(`The engine could not start (${message}).`));
      this.#restart();
    };
    worker.postMessage(this.#setup);
    return worker;
  }

  #restart(): void {
    this.#worker.onmessage = null;
    this.#worker.terminate();
    this.#worker = this.#start();
    this.#running = undefined;
    this.#next();
  }

  #next(): void {
    while (!this.#running) {
      const job = this.#waiting.shift();
      if (!job) return;
      if (job.signal?.aborted) continue;
      this.#running = job;
      this.#worker.postMessage(job.request);
    }
  }

  #receive(reply: Reply): void {
    const job = this.#running;
    if ("progress" in reply) {
      if (!job?.signal?.aborted) job?.onProgress?.(reply.progress as never);
      return;
    }
    if ("answer" in reply) job?.result.resolve(reply.answer);
    else job?.result.reject(new Refusal("refused" in reply ? reply.refused : reply.crashed));
    this.#running = undefined;
    this.#next();
  }
}
