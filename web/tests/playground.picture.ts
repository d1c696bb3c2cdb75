// Takes the README's picture.

import { expect, test } from "./playground.ts";

test.use({ viewport: { width: 1200, height: 590 } });

test("picture", async ({ playground, page }) => {
  await playground.write("Program", "int n;\nwhile n <= 9 do\n  n := n + true\n");
  await expect(playground.problems).toContainText("found bool");
  await playground.settled();
  await playground.proof.focus();
  await page.keyboard.press("f");
  await page.screenshot({ path: "../docs/images/playground.png" });
});
