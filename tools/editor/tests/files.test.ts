import fs from "node:fs";
import { expect, test } from "vitest";
import { answer, pick, typeInput } from "./canvas";
import { node, openEditor, samples, save } from "./harness";

const door = "door.etho.json";

test("each sample is laid out with no overlap, and saving it changes no byte", async () => {
  const { page, folder } = await openEditor(".");
  const files = fs.readdirSync(samples, { recursive: true, encoding: "utf8" }).filter((f) => f.endsWith(".etho.json"));
  expect(files.length).toBeGreaterThan(15);
  for (const file of files) {
    const original = folder.read(file);
    await page.getByRole("button", { name: file, exact: true }).click();
    await page.waitForFunction((title) => document.title === title, `${file} – Etho`);
    const count = Object.keys(JSON.parse(original).nodes ?? {}).length;
    await expect.poll(() => page.locator(".node").count()).toBeGreaterThanOrEqual(count);
    const overlaps = await page.locator(".node").evaluateAll((nodes) => {
      const boxes = nodes.map((element) => element.getBoundingClientRect());
      const meet = (a: DOMRect, b: DOMRect) => a.x < b.right && b.x < a.right && a.y < b.bottom && b.y < a.bottom;
      return boxes.filter((a) => boxes.some((b) => a !== b && meet(a, b))).length;
    });
    expect(overlaps, file).toBe(0);

    // A space at the end makes it a changed file, so that it is really written.
    await page.getByRole("tab", { name: "Text" }).click();
    expect(await page.locator(".unsaved").count(), file).toBe(files.indexOf(file));
    await page.getByLabel("Text of the file").press("Control+End");
    await page.keyboard.press("Space");
  }
  await save(page);
  for (const file of files) expect(folder.read(file), file).toBe(fs.readFileSync(`${samples}/${file}`, "utf8"));
});

test("unsaved work survives a reload, and the loss of the server is told", async () => {
  const { page, folder, server } = await openEditor("door", door);
  await typeInput(page, "say_closed", "message", "Slam.");
  await page.reload();
  await node(page, "say_closed").getByText("Slam.").waitFor();
  expect(folder.read(door)).not.toContain("Slam.");
  await save(page);
  expect(folder.read(door)).toContain("Slam.");

  await server.stop();
  await page.keyboard.press("Control+s");
  await page.getByRole("alert").getByText("The server does not answer.").first().waitFor();
});

test("a file that changes on disk is read again or, if it has edits, asked about", async () => {
  const { page, folder } = await openEditor("door", door);
  const original = folder.read(door);
  const says = (text: string) => node(page, "say_closed").getByText(text).waitFor();
  const writeOnDisk = (text: string) => folder.write(door, original.replace("The door swings shut.", text));
  writeOnDisk("Click.");
  await says("Click.");

  await typeInput(page, "say_closed", "message", "Slam.");
  writeOnDisk("Creak.");
  await page.keyboard.press("Control+s");
  await page.getByRole("button", { name: "Take the one on disk" }).click();
  await says("Creak.");
  expect(folder.read(door)).toContain("Creak.");

  await page.keyboard.press("Control+z");
  await says("Slam.");
  writeOnDisk("Thud.");
  await page.keyboard.press("Control+s");
  await page.getByRole("button", { name: "Save mine over it" }).click();
  await expect.poll(() => folder.read(door)).toContain("Slam.");
  await page.keyboard.press("Control+z");
  await says("Thud.");
});

test("a file that is no JSON is mended as text, and saved together with a new one", async () => {
  const broken = '{"etho": 1, "name": "a",\n"nodes": {"start": {"type": "On start"}}';
  const { page, folder } = await openEditor({ "a.etho.json": broken }, "a.etho.json");
  expect(await page.locator(".line.is-error").count()).toBe(1);
  await page.getByLabel("Text of the file").press("Control+End");
  await page.keyboard.type("}");
  await page.getByRole("tab", { name: "a", exact: true }).click();
  await node(page, "start").waitFor();

  await page.getByRole("button", { name: "New file" }).click();
  await answer(page, "Name of the new behavior", "b");
  await page.getByRole("tab", { name: "b", exact: true }).waitFor();
  await page.getByRole("button", { name: "Add a node" }).click();
  await pick(page, "on start", "begin");
  await save(page);
  expect(folder.etho("check", "a.etho.json", "b.etho.json")).toMatchObject({ status: 0 });
  expect(folder.read("b.etho.json")).toContain('"begin"');
});
