// The moves of the run over time, a lane for each machine, under a slider that scrubs back.
import { type CSSProperties, useMemo, useRef, useState } from "react";
import { Heading } from "../panels/fields";
import { huesOf, rowsOf } from "./lanes";
import { SaveScenario } from "./SaveScenario";
import { useRun } from "./store";

const narrowestStay = 0.001; // Of the lane. What is narrower would not be seen.

const percent = (part: number) => `${100 * part}%`;

interface LaneProps {
  instance: string | null;
  machine: string;
  present: string | undefined;
  first: number;
  span: number;
}

function Lane({ instance, machine, present, first, span }: LaneProps) {
  const moves = useRun((run) => run.moves);
  const rows = useMemo(
    () =>
      rowsOf(
        moves.filter((move) => move.instance === instance && move.machine === machine),
        present,
      ),
    [moves, instance, machine, present],
  );
  const hues = useMemo(() => huesOf(rows), [rows]);
  const partAt = (tick: number) => Math.min(1, Math.max(0, (tick - first) / span));
  return (
    <div className="run-lane" role="group" aria-label={`Moves of ${machine}`}>
      <span className="form-clip">{machine}</span>
      {rows.map((stays, row) => (
        <div key={row} className="run-stays">
          {stays.map(({ state, from, until }, index) => {
            const [left, width] = [partAt(from), partAt(until) - partAt(from)];
            if (state === "" || (width < narrowestStay && until !== Infinity)) return null;
            const style = { left: percent(left), width: percent(width), "--hue": hues.get(state) } as CSSProperties;
            return (
              <span key={index} className="run-stay" style={style}>
                {state}
              </span>
            );
          })}
        </div>
      ))}
    </div>
  );
}

// Going back costs the server a replay, so of the ticks that a drag passes only the latest is asked for.
function useScrub() {
  const [held, setHeld] = useState<number | null>(null);
  const wanted = useRef<number | null>(null);
  async function scrub(tick: number) {
    const isBusy = wanted.current !== null;
    wanted.current = tick;
    setHeld(tick);
    if (isBusy) return;
    for (let asked = -1; asked !== wanted.current;) {
      asked = wanted.current;
      await useRun.getState().send({ op: "scrub", tick: asked });
    }
    wanted.current = null;
    setHeld(null);
  }
  return { held, scrub };
}

export function Timeline() {
  const { tick, earliestTick, latestTick, watched, globals, canRewind } = useRun((run) => run.state);
  const { held, scrub } = useScrub();
  const span = Math.max(1, latestTick - earliestTick);
  const lanes = [
    ...(watched?.machines ?? []).map((machine) => ({ ...machine, instance: watched?.name ?? null })),
    ...globals.machines.map((machine) => ({ ...machine, instance: null })),
  ];
  return (
    <section className="run-timeline" aria-label="Timeline">
      <Heading title="Timeline">
        {tick < latestTick && (
          <span className="form-note form-clip">
            {canRewind ? "Going on from here drops what came after." : "The states of then. A game cannot go back."}
          </span>
        )}
        {canRewind && <SaveScenario />}
      </Heading>
      <div className="run-scroll">
        <div className="run-lanes">
          {lanes.map(({ instance, name, active }) => (
            <Lane
              key={`${instance} ${name}`}
              instance={instance}
              machine={name}
              present={active.at(-1)}
              first={earliestTick}
              span={span}
            />
          ))}
          {lanes.length === 0 && (
            <div className="run-lane">
              <span>ticks</span>
              <div className="run-stays" />
            </div>
          )}
          <div className="run-scrubber">
            <div className="run-future" style={{ left: percent(((held ?? tick) - earliestTick) / span) }} />
            <input
              type="range"
              aria-label="Tick"
              min={earliestTick}
              max={latestTick}
              value={held ?? tick}
              onChange={(event) => void scrub(event.target.valueAsNumber)}
            />
          </div>
        </div>
      </div>
    </section>
  );
}
