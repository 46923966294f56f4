import fs from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { answer, drag, editInput, pick, pointAt, typeInput } from "./canvas";
import { node, openEditor, pin, samples, save } from "./harness";

async function declare(page: Page, what: string, name: string) {
  await page.getByRole("button", { name: `Add ${what}`, exact: true }).click();
  const field = page.getByLabel(`Name of the new ${what}`);
  await field.pressSequentially(name);
  await field.press("Enter");
  await field.waitFor({ state: "detached" });
}

async function choose(page: Page, id: string, port: string, choice: string) {
  await editInput(page, id, port);
  await page.getByRole("dialog").getByRole("option", { name: choice, exact: true }).click();
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

test("the door is built from an empty file, and passes its scenario", async () => {
  const scenario = fs.readFileSync(`${samples}/door/door.scenario.json`, "utf8");
  const { page, folder } = await openEditor({ "door.etho.json": "", "door.scenario.json": scenario }, "door.etho.json");

  await declare(page, "variable", "opened");
  await declare(page, "machine", "door");
  await page.getByRole("tab", { name: "State chart" }).click();
  await declare(page, "state", "closed");
  await declare(page, "state", "open");
  await page.getByRole("button", { name: "Back to the machine" }).click();
  await page.getByLabel("Add a rule from any state to").selectOption("closed");
  await page.getByLabel("Add to From").selectOption("open");
  await page.getByLabel("After", { exact: true }).fill("3");
  await page.keyboard.press("Enter");
  await page.getByRole("tab", { name: "door" }).click();

  await pointAt(page, [60, 70]);
  await page.keyboard.press("Space");
  await pick(page, "on key down", "use");
  await typeInput(page, "use", "key", "E");
  await drag(page, pin(page, "use", "then"), [360, 70]);
  await pick(page, "state branch", "which");
  await choose(page, "which", "machine", "door");
  await pointAt(page, [720, 70]);
  await page.keyboard.press("Tab");
  await pick(page, "set state", "set");
  await choose(page, "set", "machine", "door");
  await drag(page, pin(page, "which", "out.closed"), pin(page, "set", "entry.open"));
  await drag(page, pin(page, "which", "out.open"), pin(page, "set", "entry.closed"));

  await drag(page, [60, 300], [60, 300], "right");
  await pick(page, "on state entered", "entered");
  await choose(page, "entered", "machine", "door");
  await drag(page, pin(page, "entered", "out.open"), [380, 300]);
  await pick(page, "set opened", "count");
  await typeInput(page, "count", "value", "=opened + 1");
  await drag(page, pin(page, "count", "then"), [720, 300]);
  await pick(page, "log", "say_open");
  await editInput(page, "say_open", "message");
  await page.getByRole("dialog").getByRole("button", { name: "Text" }).click();
  await answer(page, "Input message", "The door opens for visitor {opened}.");

  await pointAt(page, [60, 520]);
  await page.keyboard.press("Space");
  await pick(page, "on state exited", "exited");
  await choose(page, "exited", "machine", "door");
  await drag(page, pin(page, "exited", "out.open"), [380, 520]);
  await pick(page, "log", "say_closed");
  expect(await node(page, "say_closed").locator(".has-error").count()).toBeGreaterThan(0);
  await typeInput(page, "say_closed", "message", "The door swings shut.");

  expect(await page.getByRole("tab", { name: "Problems" }).textContent()).toBe("Problems0");
  await save(page);
  expect(folder.etho("test", "door.scenario.json")).toMatchObject({ status: 0 });
  expect(folder.etho("fmt", "--check", "door.etho.json")).toMatchObject({ status: 0 });
});
