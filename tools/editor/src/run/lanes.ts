// The moves of one machine as stays in its states.
import type { Move } from "./store";

export interface Stay {
  state: string;
  from: number; // Ticks.
  until: number;
}

// A move goes on in the row that is in the state which it leaves, so each region gets a row of its own.
export function rowsOf(moves: Move[], present: string | undefined): Stay[][] {
  const rows: Stay[][] = [];
  for (const { tick, from, to } of moves) {
    let row = rows.find((stays) => stays.at(-1)?.state === from);
    if (!row) rows.push((row = rows.length === 0 ? [{ state: from, from: 0, until: tick }] : []));
    const last = row.at(-1);
    if (last) last.until = tick;
    row.push({ state: to, from: tick, until: Infinity });
  }
  return rows.length > 0 ? rows : [[{ state: present ?? "", from: 0, until: Infinity }]];
}

// Each state keeps its hue for as long as the moves before its first are kept.
export function huesOf(rows: Stay[][]): Map<string, number> {
  const names = new Set(
    rows
      .flat()
      .sort((a, b) => a.from - b.from)
      .map(({ state }) => state),
  );
  names.delete("");
  return new Map([...names].map((name, index) => [name, (255 + index * 137.5) % 360]));
}
