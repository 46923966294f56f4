// Prints how long frames take in a graph of 1,000 nodes, with one move of the mouse in each.
import type { Page } from "playwright-core";
import { test } from "vitest";
import { boxOf, largeBehavior } from "../tests/canvas";
import { node, openEditor } from "../tests/harness";

async function measure(page: Page, name: string, button: "left" | "right") {
  const box = await boxOf(node(page, "n555"));
  const [x, y] = [box.x + box.width / 2, box.y + (button === "left" ? box.height / 6 : box.height * 1.25)];
  await page.mouse.move(x, y);
  await page.mouse.down({ button });
  const recorder = await page.evaluateHandle(() => {
    const record = { times: [] as number[], isOn: true };
    const note = (time: number) => record.times.push(time) && record.isOn && requestAnimationFrame(note);
    requestAnimationFrame(note);
    return record;
  });
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.mouse.move(x + 300, y + 200, { steps: 60 });
  await page.mouse.move(x + 4, y + 4, { steps: 60 });
  const { metrics } = await session.send("Performance.getMetrics");
  const perMove = (metric: string) => (((metrics.find((m) => m.name === metric)?.value ?? 0) * 1000) / 120).toFixed(1);
  const times = await recorder.evaluate((record) => ((record.isOn = false), record.times));
  await page.mouse.up({ button });
  const frames = times.slice(1).map((time, i) => time - (times[i] ?? 0));
  const share = (part: number) => frames.toSorted((a, b) => a - b)[Math.floor(part * frames.length)]?.toFixed(1);
  console.log(`${name}: median ${share(0.5)} ms, 95th percentile ${share(0.95)} ms, ${frames.length} frames`);
  console.log(
    `  The page's thread, for each move: ${perMove("TaskDuration")} ms, ${perMove("ScriptDuration")} in scripts`,
  );
}

test("frames", { timeout: 300_000 }, async () => {
  const { page } = await openEditor({ "large.etho.json": largeBehavior(1000) });
  await measure(page, "Panning, all in sight", "right");
  await measure(page, "Dragging, all in sight", "left");
  await page.keyboard.press("f");
  await node(page, "n555").locator(".value-expr").waitFor();
  await page.waitForTimeout(3000);
  await measure(page, "Panning at full size", "right");
  await measure(page, "Dragging at full size", "left");
});
