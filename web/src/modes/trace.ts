import { checkbox, element } from "../page/dom.ts";
import { columnsOf, terminal } from "../page/terminal.ts";
import { taskOf } from "../work/work.ts";
import type { Mode } from "./mode.ts";

const HINT = "Follows a program’s small steps. Most of the textbook languages have them.";

export const trace: Mode = {
  id: "trace",
  title: "Trace",
  entry: "input",
  mount(panel, host) {
    const [allLabel, all] = checkbox("Try every order of steps, and list the ends", start);
    const result = element("div", { className: "result stale-when-refused" });
    panel.append(element("p", { className: "hint" }, HINT), allLabel, result);

    function start(): void {
      host.start(async (signal) => {
        const work = host.work();
        const parameters = { task: taskOf(work), input: work.input, columns: columnsOf(panel), all: all.checked };
        const { text, messages } = await host.engine.ask("trace", parameters, signal);
        result.replaceChildren(terminal(text), host.list(messages));
      });
    }

    return { show: start };
  },
};
