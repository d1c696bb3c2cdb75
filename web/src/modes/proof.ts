import { element } from "../page/dom.ts";
import { taskOf } from "../work/work.ts";
import type { Mode } from "./mode.ts";

export const proof: Mode = {
  id: "proof",
  title: "Proof",
  mount(panel, host) {
    const tree = panel.appendChild(element("pre"));
    return {
      show(work) {
        host.start(async (signal) => {
          tree.textContent = await host.engine.ask("proof", taskOf(work), signal);
        });
      },
    };
  },
};
