// Finds a line of few bends from one box to another, around everything else and apart from the lines before it.
import type { Point } from "../api/document";
import { type Box, centreOf, contains, grown, pitch } from "./geometry";

const headings: readonly Point[] = [
  { x: 1, y: 0 },
  { x: 0, y: 1 },
  { x: -1, y: 0 },
  { x: 0, y: -1 },
];

// In steps along the grid.
const cost = { bend: 6, crossing: 5, overlap: 14, beside: 1.5, border: 4, offCentre: 0.15, sharedStep: 0.6 };
// A line that would need more steps of searching is drawn straight.
const mostSteps = { ofOneLine: 40_000, inAll: 600_000 };

export interface Terminal {
  box: Box;
  inward: boolean; // The other end is inside the box.
  centred: boolean; // Lines meet it only in the middle of a side.
  side?: number; // The only side that will do, as an index of `headings`.
}

// Where a line meets a box, and the point of the grid a little way off.
interface Gate {
  border: Point;
  stub: Point;
  heading: number; // Away from the border.
  cost: number;
}

interface Step {
  at: Point;
  heading: number;
  cost: number;
  estimate: number;
  before: Step | null;
  gate: Gate | null; // On the first step and the last.
}

class Frontier {
  private readonly heap: Step[] = [];

  push(step: Step) {
    let index = this.heap.length;
    while (index > 0) {
      const parent = this.heap[(index - 1) >> 1];
      if (!parent || parent.estimate <= step.estimate) break;
      this.heap[index] = parent;
      index = (index - 1) >> 1;
    }
    this.heap[index] = step;
  }

  pop(): Step | undefined {
    const [best, last] = [this.heap[0], this.heap.pop()];
    if (!last || best === last) return best;
    let index = 0;
    for (;;) {
      const [left, right] = [this.heap[2 * index + 1], this.heap[2 * index + 2]];
      const child = left && right && right.estimate < left.estimate ? right : left;
      if (!child || child.estimate >= last.estimate) break;
      this.heap[index] = child;
      index = 2 * index + (child === left ? 1 : 2);
    }
    this.heap[index] = last;
    return best;
  }
}

export const opposite = (heading: number) => (heading + 2) % 4;

function moved(point: Point, heading: number, steps = 1): Point {
  const way = headings[heading] ?? { x: 0, y: 0 };
  return { x: point.x + way.x * pitch * steps, y: point.y + way.y * pitch * steps };
}

// The grid reaches a little way into negative coordinates.
const cellOf = ({ x, y }: Point) => (x / pitch + 64) * 65536 + y / pitch + 64;
const trackOf = (point: Point, heading: number) => cellOf(point) * 2 + (heading % 2);

function gatesOf({ box, inward, centred, side: only }: Terminal): Gate[] {
  const centre = centreOf(box);
  return headings.flatMap((way, side) => {
    if (only !== undefined && side !== only) return [];
    const middle = { x: centre.x + (way.x * box.width) / 2, y: centre.y + (way.y * box.height) / 2 };
    const reach = centred ? 0 : (way.x === 0 ? box.width / 2 - pitch : box.height / 2) / pitch - 1;
    const heading = inward ? opposite(side) : side;
    return Array.from({ length: 2 * reach + 1 }, (_, index) => {
      const border = moved(middle, (side + 1) % 4, index - reach);
      const stub = moved(border, heading, centred ? 1 : 2);
      return { border, stub, heading, cost: Math.abs(index - reach) * cost.offCentre };
    });
  });
}

// The side of `box` that faces `from`, if `to` lies beyond the opposite one.
export function sideBetween(box: Box, from: Box, to: Box): number | undefined {
  const isBeyond = (other: Box, side: number) =>
    [
      other.x > box.x + box.width,
      other.y > box.y + box.height,
      other.x + other.width < box.x,
      other.y + other.height < box.y,
    ][side];
  return [0, 2, 1, 3].find((side) => isBeyond(from, side) && isBeyond(to, opposite(side)));
}

function cornersOf(points: Point[]): Point[] {
  return points.filter((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before || !after) return true;
    return !(before.x === point.x && point.x === after.x) && !(before.y === point.y && point.y === after.y);
  });
}

export class Router {
  private readonly walls = new Set<number>();
  private readonly borders = new Set<number>();
  private readonly tracks = new Map<number, string>(); // The bundle that runs there.
  private readonly frames: Box[] = [];
  private stepsLeft = mostSteps.inAll;

  // No line leaves `bounds`. With a `greed` of 1 it finds the best lines, and with more it finds some sooner.
  constructor(
    private readonly bounds: Box,
    private readonly greed: number,
  ) {}

  addWall(box: Box) {
    for (let x = box.x; x <= box.x + box.width; x += pitch)
      for (let y = box.y; y <= box.y + box.height; y += pitch) this.walls.add(cellOf({ x, y }));
  }

  // A line enters a frame only if one of its ends is in there.
  addFrame(frame: Box) {
    this.frames.push(frame);
    for (const { x, y, width, height } of [-pitch, 0, pitch].map((by) => grown(frame, by))) {
      for (let along = 0; along <= width; along += pitch)
        this.borders.add(cellOf({ x: x + along, y })).add(cellOf({ x: x + along, y: y + height }));
      for (let along = 0; along <= height; along += pitch)
        this.borders.add(cellOf({ x, y: y + along })).add(cellOf({ x: x + width, y: y + along }));
    }
  }

  // Lines of one `bundle` may run together.
  route(from: Terminal, to: Terminal, bundle: string): Point[] {
    const last =
      this.search(from, to, bundle) ?? this.search({ ...from, side: undefined }, { ...to, side: undefined }, bundle);
    if (!last) return [centreOf(from.box), centreOf(to.box)];
    const points: Point[] = [];
    for (let step: Step | null = last; step; step = step.before) {
      this.tracks.set(trackOf(step.at, step.heading), bundle);
      if (step.before) this.tracks.set(trackOf(step.before.at, step.heading), bundle);
      points.push(step.at);
      if (!step.before && step.gate) points.push(step.gate.border);
      if (step.gate) this.tracks.set(trackOf(step.gate.border, step.heading), bundle);
    }
    return cornersOf(points.reverse());
  }

  private stepCost(at: Point, heading: number, bundle: string): number {
    const along = this.tracks.get(trackOf(at, heading));
    if (along === bundle) return cost.sharedStep;
    let total = along === undefined ? 1 : cost.overlap;
    if (this.tracks.has(trackOf(at, heading + 1))) total += cost.crossing;
    if (this.borders.has(cellOf(at))) total += cost.border;
    for (const turn of [1, 3]) {
      const beside = moved(at, (heading + turn) % 4);
      if (this.walls.has(cellOf(beside))) total += cost.border;
      if (this.tracks.has(trackOf(beside, heading))) total += cost.beside;
    }
    return total;
  }

  // A* over the points of the grid and the heading in which each is reached.
  private search(from: Terminal, to: Terminal, bundle: string): Step | null {
    const holds = (frame: Box, end: Terminal) =>
      frame === end.box ? end.inward : contains(frame, end.box) && frame.width > end.box.width;
    const closed = this.frames.filter((frame) => !holds(frame, from) && !holds(frame, to));
    const isFree = (at: Point) =>
      contains(this.bounds, at) && !this.walls.has(cellOf(at)) && !closed.some((frame) => contains(frame, at));
    const isOpen = (gate: Gate) => isFree(gate.stub) && isFree(moved(gate.border, gate.heading));
    const gateCost = (gate: Gate) => gate.cost + 2 * this.stepCost(gate.border, gate.heading, bundle);
    const goals = new Map(gatesOf(to).flatMap((gate) => (isOpen(gate) ? [[cellOf(gate.stub), gate] as const] : [])));
    if (goals.size === 0) return null;
    const target = grown(to.box, 2 * pitch);
    const remaining = ({ x, y }: Point) =>
      (Math.max(0, target.x - x, x - target.x - target.width) +
        Math.max(0, target.y - y, y - target.y - target.height)) /
      pitch;

    const frontier = new Frontier();
    const seen = new Set<number>();
    const reach = (at: Point, heading: number, total: number, before: Step | null, gate: Gate | null) => {
      frontier.push({ at, heading, cost: total, estimate: total + this.greed * remaining(at), before, gate });
    };
    for (const gate of gatesOf(from).filter(isOpen)) reach(gate.stub, gate.heading, gateCost(gate), null, gate);

    for (let step = frontier.pop(); step; step = frontier.pop()) {
      if (step.gate && step.before) return step;
      const key = cellOf(step.at) * 4 + step.heading;
      if (seen.has(key)) continue;
      seen.add(key);
      if (seen.size > mostSteps.ofOneLine || this.stepsLeft-- < 0) return null;
      const goal = goals.get(cellOf(step.at));
      for (const turn of [0, 1, 3]) {
        const heading = (step.heading + turn) % 4;
        const turned = step.cost + (turn === 0 ? 0 : cost.bend);
        const next = moved(step.at, heading);
        if (goal?.heading === opposite(heading)) reach(goal.border, heading, turned + gateCost(goal), step, goal);
        if (isFree(next) && !seen.has(cellOf(next) * 4 + heading))
          reach(next, heading, turned + this.stepCost(next, heading, bundle), step, null);
      }
    }
    return null;
  }
}
