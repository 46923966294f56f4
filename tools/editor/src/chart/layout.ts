// The whole picture of a machine: its boxes, in the arrangement that fits a screen best, and the lines between them.
import type { Machine, Point, Rule } from "../api/document";
import { type Box, contains, grown, pitch, type Size } from "./geometry";
import { type Label, labelOf } from "./measure";
import { type Arrangement, endsOf, place, ruleId, startMarkHeight, stateId, titleWidth } from "./place";
import { opposite, Router, sideBetween, type Terminal } from "./router";
import { isStart, pathsOf, sourcesOf } from "./states";

export interface Line {
  rule: number;
  from: string;
  to: string;
  points: Point[];
  hasHead: boolean;
}

export interface Layout extends Size {
  boxes: Map<string, Box>;
  labels: Label[];
  lines: Line[];
}

const screen = { width: 900, height: 480 };

const directions = ["LR", "TB"] as const;

// The earlier ones are preferred.
const arrangements = [true, false].flatMap((fansOut) =>
  directions.flatMap((outer) => directions.map((inner): Arrangement => ({ outer, inner, fansOut }))),
);

export const captionOf = (rule: Rule) => rule.label || "always";

// What the lines to a rule's label cannot show.
function headingOf(rule: Rule): string {
  const { from, except } = rule;
  if (from.length > 0) return except.length > 0 ? `not from ${except.join(", ")}` : "";
  return `from ${sourcesOf(rule)}`;
}

const partsOf = ({ states, rules }: Machine) =>
  rules.reduce((sum, { from }) => sum + Math.max(1, from.length), states.length);

// Less care is taken over it.
const isLarge = (machine: Machine) => partsOf(machine) > 40;

// Laying it out would hold up the page.
export const isTooLarge = (machine: Machine) => partsOf(machine) > 400;

const zoomFor = ({ width, height }: Size) => Math.min(1, screen.width / width, screen.height / height);

function routerFor(machine: Machine, boxes: Map<string, Box>, size: Size): Router {
  const router = new Router(
    grown({ x: 0, y: 0, width: size.width, height: size.height }, 4 * pitch),
    isLarge(machine) ? 3 : 1,
  );
  const parents = new Set(machine.states.flatMap(({ parent }) => (parent === null ? [] : [stateId(parent)])));
  for (const [id, box] of boxes) {
    if (parents.has(id)) router.addFrame(box);
    else router.addWall(box);
  }
  for (const state of machine.states) {
    const box = boxes.get(stateId(state.name));
    if (!box) continue;
    if (parents.has(stateId(state.name))) router.addWall({ ...box, width: titleWidth(state), height: 3 * pitch });
    if (isStart(machine, state))
      router.addWall({ x: box.x + pitch, y: box.y - startMarkHeight, width: 2 * pitch, height: startMarkHeight });
  }
  return router;
}

// The further lines of rules with several `from` come last, and make do with the room that is left.
function linesOf(machine: Machine, boxes: Map<string, Box>, router: Router): Line[] {
  const known = pathsOf(machine);
  const lines: Line[] = [];
  const further: (() => void)[] = [];
  machine.rules.forEach((rule, index) => {
    const id = ruleId(index);
    const box = boxes.get(id);
    if (!box) return;
    const label = (side?: number): Terminal => ({ box, inward: false, centred: true, side });
    const state = (end: string): Terminal => {
      const own = boxes.get(end) ?? box;
      return { box: own, inward: contains(own, box), centred: false };
    };
    const leadIn = (from: string, side?: number) => {
      const points = router.route(state(from), label(side), `into ${id}`);
      lines.push({ rule: index, from, to: id, points, hasHead: false });
    };
    const { from, to } = endsOf(rule, known);
    const [first, ...others] = from;
    // An arrow goes straight through a label that lies between its ends.
    const side = first && to ? sideBetween(box, state(first).box, state(to).box) : undefined;
    if (first) leadIn(first, side);
    if (to) {
      const points = router.route(label(side === undefined ? side : opposite(side)), state(to), id);
      lines.push({ rule: index, from: id, to, points, hasHead: true });
    }
    further.push(...others.map((other) => () => leadIn(other)));
  });
  for (const route of further) route();
  return lines;
}

export function layOut(machine: Machine): Layout {
  const labels = machine.rules.map((rule) => labelOf(headingOf(rule), captionOf(rule)));
  const { boxes, ...size } = arrangements
    .slice(0, isLarge(machine) ? 1 : undefined)
    .map((arrangement) => place(machine, labels, arrangement))
    .reduce((best, other) => (zoomFor(other) > 1.08 * zoomFor(best) ? other : best));
  return { ...size, boxes, labels, lines: linesOf(machine, boxes, routerFor(machine, boxes, size)) };
}
