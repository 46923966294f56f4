import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { boxOf, drag } from "./canvas";
import { openEditor, save } from "./harness";
import { button, create, enter, field, openChart, state, textOf, valueOf } from "./panels";

async function isInside(page: Page, inner: string, outer: string) {
  const boxAround = (name: string) => boxOf(page.getByTestId(`rf__node-state:${name}`));
  const [a, b] = [await boxAround(inner), await boxAround(outer)];
  return a.x > b.x && a.y > b.y && a.x + a.width < b.x + b.width && a.y + a.height < b.y + b.height;
}

// The names of the labels and the innermost states that a line runs through.
const crossed = (page: Page) =>
  page.evaluate(() => {
    const boxes = [...document.querySelectorAll(".chart-rule, .chart-state:not(.frame)")];
    const points = [...document.querySelectorAll<SVGPathElement>(".chart-line .react-flow__edge-path")].flatMap(
      (line) =>
        Array.from({ length: line.getTotalLength() / 4 }, (_, step) =>
          line.getPointAtLength(4 * step).matrixTransform(line.getScreenCTM() ?? undefined),
        ),
    );
    if (points.length === 0) return ["no lines"];
    return boxes.flatMap((box) => {
      const { left, right, top, bottom } = box.getBoundingClientRect();
      const isHit = points.some(({ x, y }) => x > left + 1 && x < right - 1 && y > top + 1 && y < bottom - 1);
      return isHit ? [box.textContent] : [];
    });
  });

test("nested states and rules are edited in the chart", async () => {
  const machines = { body: { start: "idle", states: ["idle", "run", "dead"] } };
  const hero = { etho: 1, name: "hero", events: { hit: {} }, machines };
  const { page, folder } = await openEditor({ "hero.etho.json": hero }, "hero.etho.json");
  await openChart(page);

  await create(page, "Add state", "Name of the new state", "alive");
  await field(page, "Start of body").check();
  await state(page, "idle").click();
  await field(page, "Parent of the state").selectOption("alive");
  await expect.poll(() => isInside(page, "idle", "alive")).toBe(true);
  await drag(page, state(page, "run"), state(page, "alive"));
  await expect.poll(() => isInside(page, "run", "alive")).toBe(true);
  await state(page, "alive").click();
  await field(page, "History").selectOption("deep");
  await page.getByTitle("deep history").waitFor();

  await drag(page, page.getByTitle("Draw a rule from idle"), state(page, "run"));
  await enter(page, "When", "speed > 1");
  const wrong = button(page, /^Rule 1: when speed/);
  await expect.poll(() => wrong.getAttribute("aria-invalid")).toBe("true");
  await textOf(page, "Inspector").toContain("speed");
  await enter(page, "When", "time() > 1");
  await enter(page, "For", "0.5");
  await button(page, /^Rule 1: .*for 0.5/).waitFor();

  await state(page, "idle").click();
  await field(page, "Add a rule to").selectOption("dead");
  await field(page, "Add to From").selectOption("run");
  await field(page, "Tried").selectOption("on an event");
  await field(page, "Event").selectOption("hit");
  await field(page, "Break when it wins").check();
  await button(page, "Try earlier").click();
  await button(page, "Rule 1: on hit").waitFor();
  await page.getByRole("button", { name: "Breakpoint on rule 1", pressed: true }).waitFor();

  await state(page, "dead").click();
  await create(page, "Add child", "Name of the new state", "ghost");
  await field(page, "Add a rule to").selectOption("ghost");
  await button(page, /^Rule 3/).waitFor();
  expect(await crossed(page)).toEqual([]);
  await state(page, "ghost").click();
  await field(page, "Parent of the state").selectOption("");
  await expect.poll(() => isInside(page, "ghost", "dead")).toBe(false);
  await state(page, "ghost").press("Delete");
  await state(page, "ghost").waitFor({ state: "detached" });

  await save(page);
  expect(JSON.parse(folder.read("hero.etho.json"))).toEqual({
    ...hero,
    machines: {
      body: {
        start: "alive",
        states: { dead: {}, alive: { start: "idle", history: "deep", states: ["idle", "run"] } },
      },
    },
    transitions: {
      body: [
        { from: ["idle", "run"], to: "dead", on: "hit" },
        { from: "idle", to: "run", when: "time() > 1", for: 0.5 },
      ],
    },
  });

  await state(page, "alive").click();
  await field(page, "Its children are regions").check();
  await expect.poll(() => page.locator(".chart-state.region").allInnerTexts()).toEqual(["idle", "run"]);
});

test("no arrow of the busiest sample runs through a state or a label", async () => {
  const { page } = await openEditor("character", "character.etho.json");
  await openChart(page);
  await button(page, /^Rule 8/).waitFor();
  await expect.poll(() => crossed(page)).toEqual([]);
});

test("a rename reaches every use, in other files too", async () => {
  const { page, folder } = await openEditor("guard", "player.etho.json");
  await button(page, "event noise").click();
  await enter(page, "Name of the event", "clamour");
  await button(page, "event clamour").waitFor();
  await button(page, "variable position").click();
  await enter(page, "Name of the variable", "spot");
  await button(page, "variable spot").waitFor();

  await page.getByRole("button", { name: /^guard\.etho\.json/ }).click();
  await textOf(page, "Seen through uses").toContain("clamour");
  await openChart(page);
  await state(page, "chase").click();
  await enter(page, "Name of the state", "hunt");
  await state(page, "hunt").waitFor();
  await button(page, "Back to the machine").click();
  await enter(page, "Name of the machine", "mind");
  await button(page, "machine mind").waitFor();
  await save(page);

  // The old names are left only under `renamed`, where saves and reloads look them up.
  const { renamed, ...guard } = JSON.parse(folder.read("guard.etho.json"));
  expect(renamed).toEqual({ states: { mind: { chase: "hunt" } }, machines: { brain: "mind" } });
  expect(JSON.stringify(guard)).toContain("target.spot - position");
  expect(JSON.stringify(guard)).not.toMatch(/"(noise|chase|brain)"/);
  const { variables, events } = JSON.parse(folder.read("player.etho.json"));
  expect(Object.keys({ ...variables, ...events })).toEqual(["spot", "clamour"]);
  expect(folder.etho("check", "guard.scene.json")).toMatchObject({ status: 0 });
});

test("variables, events and uses are added, changed and removed", async () => {
  const bell = { etho: 1, name: "bell", events: { ring: {} } };
  const files = { "bell.etho.json": bell, "cat.etho.json": { etho: 1, name: "cat", events: { old: {} } } };
  const { page, folder } = await openEditor(files, "cat.etho.json");
  await create(page, "Add variable", "Name of the new variable", "call");
  await field(page, "Type of the variable").selectOption("text");
  await enter(page, "Value of the variable", "meow");
  await valueOf(page, "Value of the variable").toBe('"meow"');
  await field(page, "Global").check();
  await create(page, "Add event", "Name of the new event", "fed");
  await create(page, "Add parameter", "Name of the new parameter", "grams");
  await field(page, "Type of the parameter grams").selectOption("float");
  await button(page, "Remove event old").click();
  await create(page, "Use a file", "Path of the file to use", "bell.etho.json");
  await textOf(page, "Seen through uses").toContain("ring");

  await button(page, "Add variable").click();
  await enter(page, "Name of the new variable", "call");
  await page.getByText('The variable "call" is there already.').waitFor();

  await save(page);
  expect(JSON.parse(folder.read("cat.etho.json"))).toEqual({
    etho: 1,
    name: "cat",
    uses: ["bell.etho.json"],
    variables: { call: { type: "text", value: "meow", scope: "global" } },
    events: { fed: { grams: "float" } },
  });
});
