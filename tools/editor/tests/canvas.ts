// What a user does on the canvas, by mouse and keyboard, and a large graph to do it to.
import type { Locator, Page } from "playwright-core";
import { node } from "./harness";

export async function boxOf(locator: Locator) {
  const box = await locator.boundingBox();
  if (!box) throw new Error(`${locator} is not on the screen.`);
  return box;
}

type Place = Locator | [x: number, y: number]; // A pair counts from the canvas's corner.

export async function pointAt(page: Page, place: Place, steps = 1) {
  const box = await boxOf(Array.isArray(place) ? page.getByRole("application", { name: "Canvas" }) : place);
  const [x, y] = Array.isArray(place) ? place : [box.width / 2, box.height / 2];
  await page.mouse.move(box.x + x, box.y + y, { steps });
}

export async function drag(page: Page, from: Place, to: Place, button: "left" | "right" = "left") {
  await pointAt(page, from);
  await page.mouse.down({ button });
  await pointAt(page, to, 3);
  await page.mouse.up({ button });
}

export const header = (page: Page, id: string) => node(page, id).locator(".node-type");

export async function answer(page: Page, dialog: string, text: string) {
  const box = page.getByRole("dialog", { name: dialog });
  await box.waitFor();
  await page.keyboard.type(text);
  await page.keyboard.press("Enter");
  await box.waitFor({ state: "detached" });
}

// Picks from the open palette, and names the new node.
export async function pick(page: Page, search: string, id: string) {
  const count = await page.locator(".node").count();
  await answer(page, "Palette", search);
  await page.locator(".node").nth(count).waitFor();
  await page.keyboard.press("F2");
  await answer(page, "Name", id);
  await node(page, id).waitFor();
}

export const editInput = (page: Page, id: string, port: string) =>
  node(page, id)
    .getByRole("button", { name: `Edit ${port}` })
    .click();

export async function typeInput(page: Page, id: string, port: string, text: string) {
  await editInput(page, id, port);
  await answer(page, `Input ${port}`, text);
}

// Flows of ten nodes: a key, and nine steps that each add to a variable.
export function largeBehavior(count: number) {
  const nodes = Array.from({ length: count }, (_, i) => {
    const then = i % 10 === 9 ? undefined : `n${i + 1}`;
    const step = { type: "Set variable", in: { variable: "sum", value: { expr: `sum + ${i}` } } };
    return [`n${i}`, { ...(i % 10 === 0 ? { type: "On key down", in: { key: "E" } } : step), then }];
  });
  return { etho: 1, name: "large", variables: { sum: { type: "int" } }, nodes: Object.fromEntries(nodes) };
}
