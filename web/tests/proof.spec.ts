import { expect, test } from "./playground.ts";

test("opens on an example with its proof, which follows the program", async ({ playground }) => {
  await expect(playground.panel).toContainText("T-While");
  await playground.write("Program", "bool b; b := !true");
  await expect(playground.panel).toContainText("T-Not");
  await expect(playground.panel).not.toContainText("T-While");
});
