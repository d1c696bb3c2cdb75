// Prints the time from a key to the redrawn proof, and the size of the first load.

import { expect, test } from "./playground.ts";
import { compressedSize, MOST_BYTES } from "./size.ts";

const [STATEMENTS, KEYS, WARM_UP] = [100, 60, 10];

test("playground", async ({ playground, page }) => {
  const statements = Array.from({ length: STATEMENTS - 2 }, (_, index) => `x := x * ${index} + 1;`);
  await playground.write("Program", ["int x;", ...statements, "x := 1"].join("\n"));
  await expect(playground.proof).not.toContainText("T-While");

  const times: number[] = [];
  for (let index = 0; index < KEYS; index++) {
    const timer = await page.evaluateHandle(() => ({
      time: new Promise<number>((resolve) => {
        let start = 0;
        addEventListener("keydown", (event) => (start = event.timeStamp), { once: true, capture: true });
        const observer = new MutationObserver(() => {
          observer.disconnect();
          // A task that is queued from a frame runs once that frame is painted.
          requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
        });
        observer.observe(document.querySelector(".tw-proof")!, { childList: true, subtree: true });
      }),
    }));
    await page.keyboard.press(index % 2 ? "Backspace" : "7");
    times.push(await timer.evaluate(({ time }) => time));
    // The pause between a fast typist's keys.
    await page.waitForTimeout(100);
  }

  const sorted = times.slice(WARM_UP).sort((first, second) => first - second);
  const percentile = (share: number) => sorted[Math.floor(share * sorted.length)]?.toFixed(1);
  console.log(`From a key to the redrawn proof, ${STATEMENTS} statements (target: under 50 ms)`);
  console.log(`  median ${percentile(0.5)} ms, 90th percentile ${percentile(0.9)} ms`);
  console.log(`First load, compressed (target: under ${MOST_BYTES / 1e6} MB)`);
  console.log(`  ${(compressedSize() / 1e6).toFixed(3)} MB`);
});
