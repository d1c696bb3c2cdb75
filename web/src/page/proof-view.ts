// The proof page's viewer, as a part of a panel.

import "../../../src/render/typeset/html/viewer/viewer.css";

import { mountViewer, type Viewer, type ViewerOptions } from "../../../src/render/typeset/html/viewer/viewer.js";
import type { ProofData } from "../engine/protocol.ts";
import { element } from "./dom.ts";

export class ProofView {
  readonly element = element("div", { className: "proof-view stale-when-refused", hidden: true });
  readonly #options: ViewerOptions;
  viewer: Viewer | undefined;

  constructor(options: ViewerOptions = {}) {
    this.#options = options;
  }

  show(data: ProofData): Viewer {
    this.element.hidden = false;
    this.viewer?.update(data);
    return (this.viewer ??= mountViewer(this.element, data, this.#options));
  }

  clear(): void {
    this.viewer?.destroy();
    this.viewer = undefined;
    this.element.hidden = true;
  }
}
