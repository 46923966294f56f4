import { expect, test } from "vitest";
import { answer, header, typeInput } from "./canvas";
import { Folder, node, openEditor, openPage, program, serve } from "./harness";
import {
  activeStates,
  button,
  create,
  enter,
  field,
  openChart,
  startPaused,
  state,
  status,
  stepTicks,
  textOf,
  tickOf,
  valueOf,
} from "./panels";

test("the run stops at a node and at a state, and steps", async () => {
  const { page } = await openEditor("door", "door.etho.json");
  await header(page, "count").click();
  await page.keyboard.press("F9");
  await page.keyboard.press("F2");
  await answer(page, "Name", "tally");
  await node(page, "tally").waitFor();
  await openChart(page);
  await button(page, "Play").click();
  await activeStates(page).toEqual(["closed"]);
  await button(page, "Key E").click();

  await status(page).toBe("At a breakpoint");
  await node(page, "tally").locator(".is-stopped").waitFor();
  await textOf(page, "Where the run is").toBe("Stopped before tally in door (door.etho.json), instance door");
  await valueOf(page, "Value of opened").toBe("0");
  await button(page, "Step a node").click();
  await node(page, "say_open").locator(".is-stopped").waitFor();
  await valueOf(page, "Value of opened").toBe("1");
  await expect.poll(() => page.locator(".wire.is-lit").count()).toBe(1);
  await textOf(page, "Log").toBe("");

  await openChart(page);
  await state(page, "closed").press("F9");
  await page.getByRole("tab", { name: "door" }).click();
  await button(page, "Play").click();
  await textOf(page, "Log").toContain("The door opens for visitor 1.");
  await field(page, "Game keyboard").press("e");
  await textOf(page, "Where the run is").toBe("Stopped on entering closed of door, instance door");
  await activeStates(page).toEqual(["closed"]);
  await page.keyboard.press("F10");
  await node(page, "exited").locator(".is-stopped").waitFor();
  await button(page, "Stop").click();
  await status(page).toBe("Stopped");
});

test("edits are reloaded into the run, and wrong ones are not", async () => {
  const { page } = await openEditor("door", "door.etho.json");
  await startPaused(page);
  await enter(page, "Value of opened", "41");
  await button(page, "Key E").click();
  await textOf(page, "Log").toContain("visitor 42");

  await typeInput(page, "say_closed", "message", "Slam.");
  await textOf(page, "Report of the reload").toBe("Reloaded at tick 0.");
  await typeInput(page, "say_closed", "message", "=missing");
  await textOf(page, "Errors of the run").toContain("missing");
  await button(page, "Key E").click();
  await textOf(page, "Log").toContain("Slam.");
  await valueOf(page, "Value of opened").toBe("42");
});

test("a run is scrubbed back, and what was played passes as a scenario", async () => {
  const { page, folder } = await openEditor("guard", "guard.etho.json");
  await openChart(page);
  await field(page, "What to play").selectOption("guard.scene.json");
  await startPaused(page);
  await stepTicks(page, 3);
  await field(page, "where of noise").fill("[5, 7]");
  await button(page, "Send noise").click();
  await stepTicks(page, 3);
  await activeStates(page).toEqual(["search"]);
  await textOf(page, "Moves of brain").toMatch(/walk\s+search/);
  await valueOf(page, "Value of lead").toMatch(/5.*7/);

  await field(page, "Tick").fill("1");
  await activeStates(page).toEqual(["patrol", "walk"]);
  await valueOf(page, "Value of lead").not.toMatch(/5.*7/);
  await field(page, "State of brain").selectOption("rest");
  await stepTicks(page, 1);
  await textOf(page, "Moves of brain").toMatch(/walk\s+rest$/);
  await button(page, "Key T").click();
  await activeStates(page).toEqual(["search"]);

  await create(page, "Save as scenario", "Path of the scenario", "played.scenario.json");
  expect(folder.read("played.scenario.json")).toContain("The player throws a stone.");
  expect(folder.etho("test", "played.scenario.json").output).toContain("1 passed, 0 failed");
});

test("a pending call is finished by hand, and an error shows its node", async () => {
  const manifest = { etho: 1, nodes: [{ name: "game:Play", kind: "latent" }] };
  const nodes = {
    start: { type: "On start", then: "play" },
    play: { type: "game:Play", then: "say" },
    say: { type: "Log", in: { message: { expr: "1 % zero" } } },
  };
  const clip = { etho: 1, name: "clip", variables: { zero: { type: "int" } }, nodes };
  const { page } = await openEditor({ "etho.manifest.json": manifest, "clip.etho.json": clip }, "clip.etho.json");
  await startPaused(page);
  await button(page, "Finish game:Play of clip").click();
  await status(page).toBe("Error");
  await textOf(page, "Errors of the run").toContain("cannot divide the int 1 by 0");
  await node(page, "say").locator(".is-stopped").waitFor();
});

test("polling leaves the canvas alone", async () => {
  const { page } = await openEditor("door", "door.etho.json");
  await button(page, "Play").click();
  await node(page, "entered").waitFor();
  await valueOf(page, "Value of opened").toBe("0");
  await expect.poll(() => page.locator(".is-lit").count()).toBe(0);
  const changes = await field(page, "Canvas").evaluateHandle((canvas) => {
    const seen: string[] = [];
    const watch = new MutationObserver((records) => seen.push(...records.map(({ type }) => type)));
    for (const layer of canvas.querySelectorAll(".react-flow__node, .react-flow__edges"))
      watch.observe(layer, { subtree: true, childList: true, attributes: true });
    return seen;
  });
  const first = await tickOf(page);
  await expect.poll(() => tickOf(page)).toBeGreaterThan(first + 15);
  expect(await changes.jsonValue()).toEqual([]);
});

test("the page attaches to a running game", async () => {
  const stealth = process.env.ETHO_STEALTH ?? program("stealth");
  const { url } = await serve(stealth, ["--debug"], new Folder({}).path, { SDL_VIDEODRIVER: "dummy" });
  const page = await openPage(url);
  await status(page).toBe("Playing");
  await page.getByRole("button", { name: /^guard\.etho\.json/ }).click();
  await openChart(page);
  await field(page, "Instance").selectOption("cellar");
  await valueOf(page, "Value of sight").toBe("5.5");
  await state(page, "go").press("F9");
  await field(page, "State of brain").selectOption("search");
  await textOf(page, "Where the run is").toBe("Stopped on entering go of brain, instance cellar");
  await activeStates(page).toEqual(["search", "go"]);

  const stoppedAt = await tickOf(page);
  await button(page, "Play").click();
  await expect.poll(() => tickOf(page)).toBeGreaterThan(stoppedAt + 2);
  await button(page, /^Rule 5/).click();
  await enter(page, "After", "9");
  await textOf(page, "Report of the reload").toContain("Reloaded at tick");
  await button(page, "Detach").click();
  await status(page).toBe("Detached");

  await enter(page, "After", "8");
  await button(page, "Attach").click();
  await textOf(page, "Report of the reload").toContain("Reloaded at tick");
});
