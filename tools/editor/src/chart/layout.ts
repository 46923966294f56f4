// The whole picture of a machine: its boxes, in the arrangement that fits a screen best, and the lines between them.
import type { Machine, Point, Rule } from "../api/document";
import { type Box, contains, grown, pitch, type Size } from "./geometry";
import { type Label, labelOf } from "./measure";
import { type Arrangement, endsOf, place, ruleId, startMarkHeight, stateId, titleWidth } from "./place";
import { opposite, Router, sideBetween, type Terminal } from "./router";
import { isStart, pathsOf } from "./states";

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

const zoomFor = ({ width, height }: Size) => Math.min(1, screen.width / width, screen.height / height);

function routerFor(machine: Machine, boxes: Map<string, Box>, size: Size): Router {
  const router = new Router(grown({ x: 0, y: 0, width: size.width, height: size.height }, 6 * pitch));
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

function linesOf(machine: Machine, boxes: Map<string, Box>, router: Router): Line[] {
  const known = pathsOf(machine);
  return machine.rules.flatMap((rule, index) => {
    const id = ruleId(index);
    const labelBox = boxes.get(id);
    if (!labelBox) return [];
    const terminal = (end: string): Terminal => {
      const box = boxes.get(end) ?? labelBox;
      return { box, inward: contains(box, labelBox), centred: false };
    };
    const { from, to } = endsOf(rule, known);
    // An arrow goes straight through a label that lies between its ends.
    const [first] = from;
    const side = first && to ? sideBetween(labelBox, terminal(first).box, terminal(to).box) : undefined;
    const label: Terminal = { box: labelBox, inward: false, centred: true, side };
    const lines = from.map((source): Line => {
      const points = router.route(terminal(source), label, `into ${id}`);
      return { rule: index, from: source, to: id, points, hasHead: false };
    });
    if (to === null) return lines;
    const points = router.route({ ...label, side: side === undefined ? side : opposite(side) }, terminal(to), id);
    return [...lines, { rule: index, from: id, to, points, hasHead: true }];
  });
}

export function layOut(machine: Machine): Layout {
  const labels = machine.rules.map((rule) => labelOf(captionOf(rule), rule.from.length === 0));
  const { boxes, ...size } = arrangements
    .map((arrangement) => place(machine, labels, arrangement))
    .reduce((best, other) => (zoomFor(other) > 1.08 * zoomFor(best) ? other : best));
  return { ...size, boxes, labels, lines: linesOf(machine, boxes, routerFor(machine, boxes, size)) };
}
