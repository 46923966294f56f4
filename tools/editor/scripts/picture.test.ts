// Makes the picture for the README and the manual: the guard as it chases the player.
import { test } from "vitest";
import { openEditor, root } from "../tests/harness";

test("picture", async () => {
  const screen = { viewport: { width: 1440, height: 900 }, deviceScaleFactor: 1.5, colorScheme: "dark" } as const;
  const { page } = await openEditor("guard", "guard.etho.json", screen);
  await page.getByLabel("What to play").selectOption("guard.scene.json");
  await page.getByRole("button", { name: "Play", exact: true }).click();
  await page.getByRole("button", { name: "Key G" }).click();
  await page.getByRole("contentinfo").getByText("Halt!").waitFor({ timeout: 40_000 });
  await page.getByRole("button", { name: "Pause" }).click();
  await page.mouse.move(0, 0);
  await page.screenshot({ path: `${root}/docs/images/editor.png` });
});
