// Texts that outlive the page. All tabs share them.

/** Several sites may be served from one origin. */
const PREFIX = `twhile ${location.pathname.replace(/index\.html$/, "")} `;

export class Storage {
  /** What the browser refused to keep, which lasts until the page is closed. */
  readonly #unsaved = new Map<string, string | null>();
  readonly #area: "localStorage" | "sessionStorage";
  readonly #onFailure: (() => void) | undefined;

  constructor(area: "localStorage" | "sessionStorage", onFailure?: () => void) {
    this.#area = area;
    this.#onFailure = onFailure;
  }

  get(key: string): string | undefined {
    if (this.#unsaved.has(key)) return this.#unsaved.get(key) ?? undefined;
    try {
      return window[this.#area].getItem(PREFIX + key) ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** The keys that start with a word, in order. */
  keys(word: string): string[] {
    const keys = new Set(this.#unsaved.keys());
    try {
      for (const key of Object.keys(window[this.#area])) if (key.startsWith(PREFIX)) keys.add(key.slice(PREFIX.length));
    } catch {
      // The browser keeps nothing for this page.
    }
    return [...keys].filter((key) => key.startsWith(word)).sort();
  }

  /** Null removes the text. */
  set(key: string, text: string | null): void {
    try {
      if (text === null) window[this.#area].removeItem(PREFIX + key);
      else window[this.#area].setItem(PREFIX + key, text);
      this.#unsaved.delete(key);
    } catch {
      this.#unsaved.set(key, text);
      this.#onFailure?.();
    }
  }
}
