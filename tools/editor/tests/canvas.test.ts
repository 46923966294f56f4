import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { answer, boxOf, drag, header, largeBehavior, pick, pointAt, typeInput } from "./canvas";
import { node, openEditor, pin, save, type Folder } from "./harness";

const door = "door.etho.json";
const nodeCount = (page: Page) => expect.poll(() => page.locator(".node").count());
const wireCount = (page: Page) => expect.poll(() => page.locator(".wire").count());
const nodesIn = (folder: Folder, file = door) => JSON.parse(folder.read(file)).nodes;

test("edits are undone and redone, and move no other node", async () => {
  const { page, folder } = await openEditor("door", door);
  const original = folder.read(door);
  const before = await boxOf(node(page, "count"));

  await pin(page, "count", "exec").click({ modifiers: ["Alt"] });
  await wireCount(page).toBe(5);
  await header(page, "use").click();
  await page.keyboard.press("Delete");
  await nodeCount(page).toBe(7);
  await drag(page, header(page, "set"), [80, 120]);
  await save(page);
  expect(nodesIn(folder).use).toBeUndefined();
  expect(nodesIn(folder).entered.out?.open).toBeUndefined();
  await page.getByRole("tab", { name: "Text" }).click();
  await page.getByRole("tab", { name: "door" }).click();
  expect(await boxOf(node(page, "count"))).toEqual(before);
  const edited = folder.read(door);

  for (let i = 0; i < 3; i++) await page.keyboard.press("Control+z");
  await save(page);
  expect(folder.read(door)).toBe(original);
  await wireCount(page).toBe(6);
  for (let i = 0; i < 3; i++) await page.keyboard.press("Control+Shift+z");
  await save(page);
  expect(folder.read(door)).toBe(edited);
});

test("nodes in a box are copied, pasted, duplicated and cut with their wires", async () => {
  const { page, folder } = await openEditor("door", door);
  const before = nodesIn(folder);
  const [first, last] = [await boxOf(node(page, "count")), await boxOf(node(page, "say_open"))];
  await page.mouse.move(first.x - 14, first.y - 10);
  await page.mouse.down();
  await page.mouse.move(last.x + 30, last.y + 20, { steps: 3 });
  await page.mouse.up();
  await page.keyboard.press("Control+c");
  await pointAt(page, [60, 20]);
  await page.keyboard.press("Control+v");
  await nodeCount(page).toBe(10);
  await wireCount(page).toBe(7);
  await page.keyboard.press("Control+d");
  await nodeCount(page).toBe(12);
  await page.keyboard.press("Control+x");
  await nodeCount(page).toBe(10);
  await save(page);

  const nodes = nodesIn(folder);
  const [count, say] = Object.keys(nodes).filter((id) => !(id in before)) as [string, string];
  expect(nodes[count]).toEqual({ ...nodes.count, then: say });
  expect(nodes[say]).toEqual(nodes.say_open);
});

test("a data wire gets a node that fits, and a Sequence gets an output", async () => {
  const nodes = {
    start: { type: "On start", then: "if" },
    if: { type: "Branch", in: { condition: false }, out: { true: "steps" } },
    steps: { type: "Sequence" },
  };
  const behavior = { etho: 1, name: "a", variables: { armed: { type: "bool" } }, nodes };
  const { page, folder } = await openEditor({ "a.etho.json": behavior });
  await node(page, "if").getByRole("checkbox").click();
  await save(page);
  expect(nodesIn(folder, "a.etho.json").if.in.condition).toBe(true);

  await drag(page, pin(page, "if", "in.condition"), [400, 600]);
  await page.getByRole("option", { name: "Get armed" }).waitFor();
  expect(await page.getByRole("option", { name: "On start" }).count()).toBe(0);
  await pick(page, "get armed", "armed");
  await node(page, "steps").getByRole("button", { name: "Add output" }).click();
  await answer(page, "Name of the output", "1");
  await drag(page, pin(page, "steps", "out.1"), [800, 600]);
  await pick(page, "log", "say");
  await page.keyboard.press("c");
  await answer(page, "Comment", "Speaks.");
  await save(page);
  expect(nodesIn(folder, "a.etho.json")).toMatchObject({ steps: { out: { 1: "say" } }, say: { comment: "Speaks." } });
  expect(await page.locator(".wire-data").count()).toBe(1);
});

test("an error shows on its node and port, and the list of problems leads there", async () => {
  const { page } = await openEditor("door", door);
  await typeInput(page, "count", "value", "opend + 1");
  expect(await node(page, "count").locator(".node-problems").textContent()).toContain("opend");
  expect(await node(page, "count").locator(".port-label.has-error").textContent()).toBe("value");
  await page.getByRole("tab", { name: "Text" }).click();
  await page.getByRole("tab", { name: "Problems" }).click();
  await page.getByRole("button", { name: "opend" }).click();
  await expect.poll(() => node(page, "count").getAttribute("class")).toContain("selected");
});

test("names and texts stay text", async () => {
  const markup = `<img src="x" onerror="document.title='ran'"><b>`;
  const nodes = {
    start: { type: "On start", comment: markup, then: "constructor" },
    constructor: { type: "Log", in: { message: markup } },
    [markup]: { type: markup },
  };
  const file = "<img src=x>.etho.json";
  const { page } = await openEditor({ [file]: { etho: 1, name: "a", comment: markup, nodes } });
  await nodeCount(page).toBe(3);
  await page.getByRole("tab", { name: "Problems" }).click();
  expect(await page.locator(".node-type").allTextContents()).toContain(markup);
  expect(await page.locator("img").count()).toBe(0);
  await page.getByRole("tab", { name: "Text" }).click();
  expect(await page.locator("img").count()).toBe(0);
  expect(await page.title()).toBe(`${file} – Etho`);
});

test("of 1,000 nodes, those far away have no ports and those out of sight are not drawn", async () => {
  const { page } = await openEditor({ "large.etho.json": largeBehavior(1000) });
  await nodeCount(page).toBe(1000);
  expect(await page.locator(".pin").count()).toBe(0);
  expect((await page.locator(".far-wires path").getAttribute("d"))?.match(/M/g)).toHaveLength(900);
  await pointAt(page, node(page, "n555"));
  await page.mouse.down();
  await page.mouse.up();
  await page.keyboard.press("f");
  await expect.poll(() => node(page, "n555").locator(".value-expr").textContent()).toBe("sum + 555");
  await nodeCount(page).toBeLessThan(100);
  expect(await page.locator(".wire").count()).toBeGreaterThan(10);
});
