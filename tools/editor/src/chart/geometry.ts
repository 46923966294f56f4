// Boxes and lines on the chart's grid.
import type { Point } from "../api/document";

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

// Lines run along a grid of this pitch.
export const pitch = 8;

export const snap = (value: number) => Math.round(value / pitch) * pitch;

// The centre of a box of such a size is on the grid if its corner is.
export const evenSize = (value: number) => Math.ceil(value / (2 * pitch)) * 2 * pitch;

export const centreOf = (box: Box): Point => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });

export const boxAround = (centre: Point, { width, height }: Size): Box => ({
  x: snap(centre.x) - width / 2,
  y: snap(centre.y) - height / 2,
  width,
  height,
});

export const grown = (box: Box, by: number): Box => ({
  x: box.x - by,
  y: box.y - by,
  width: box.width + 2 * by,
  height: box.height + 2 * by,
});

export const contains = (box: Box, { x, y }: Point) =>
  x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;

export function boundsOf(boxes: Box[]): Box {
  if (boxes.length === 0) return { x: 0, y: 0, width: 0, height: 0 };
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const box of boxes) {
    left = Math.min(left, box.x);
    top = Math.min(top, box.y);
    right = Math.max(right, box.x + box.width);
    bottom = Math.max(bottom, box.y + box.height);
  }
  return { x: left, y: top, width: right - left, height: bottom - top };
}

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

function toward(from: Point, to: Point, length: number): Point {
  const part = length / (distance(from, to) || 1);
  return { x: from.x + (to.x - from.x) * part, y: from.y + (to.y - from.y) * part };
}

const spell = ({ x, y }: Point) => `${String(x)} ${String(y)}`;

// An SVG path through the points, with round corners.
export function roundedPath(points: Point[]): string {
  const parts = points.map((point, index) => {
    const [before, after] = [points[index - 1], points[index + 1]];
    if (!before) return `M ${spell(point)}`;
    if (!after) return `L ${spell(point)}`;
    const radius = Math.min(10, distance(before, point) / 2, distance(point, after) / 2);
    return `L ${spell(toward(point, before, radius))} Q ${spell(point)} ${spell(toward(point, after, radius))}`;
  });
  return parts.join(" ");
}

// An SVG path for the head of an arrow that ends at the last point.
export function arrowHead(points: Point[]): string {
  const [before, tip] = points.slice(-2);
  if (!before || !tip) return "";
  const base = toward(tip, before, 8);
  const [across, down] = [(tip.y - base.y) / 2, (base.x - tip.x) / 2];
  const corner = (side: number) => spell({ x: base.x + side * across, y: base.y + side * down });
  return `M ${spell(tip)} L ${corner(1)} L ${corner(-1)} Z`;
}
