// What a user does in the side bar, the state chart and the run.
import type { Page } from "playwright-core";
import { expect } from "vitest";

export const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });

export const state = (page: Page, name: string) => button(page, `State ${name}`);

export const openChart = (page: Page) => page.getByRole("tab", { name: "State chart" }).click();

export async function enter(page: Page, label: string, text: string) {
  await field(page, label).fill(text);
  await field(page, label).press("Enter");
}

// Presses a button that asks for a name or a path, and gives it one.
export async function create(page: Page, opener: string, label: string, text: string) {
  await button(page, opener).click();
  await enter(page, label, text);
  await field(page, label).waitFor({ state: "detached" });
}

export const textOf = (page: Page, label: string) => expect.poll(() => field(page, label).innerText());

export const valueOf = (page: Page, label: string) => expect.poll(() => field(page, label).inputValue());

export const status = (page: Page) => textOf(page, "Status of the run");

export const activeStates = (page: Page) =>
  expect.poll(() => field(page, "State chart").locator("[aria-current=true]").allInnerTexts());

export const tickOf = async (page: Page) => Number(/\d+/.exec(await field(page, "Time of the run").innerText()));

export async function startPaused(page: Page) {
  await button(page, "Step a tick").click();
  await status(page).toBe("Paused");
}

export async function stepTicks(page: Page, count: number) {
  const first = await tickOf(page);
  for (let step = 0; step < count; step++) await page.keyboard.press("Shift+F10");
  await expect.poll(() => tickOf(page)).toBe(first + count);
}
