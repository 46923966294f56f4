// What the run has logged. It follows the end, unless the user has scrolled away from there.
import { memo, useLayoutEffect, useRef } from "react";
import { Heading } from "../panels/fields";
import { useRun } from "./store";

const Line = memo(function Line({ tick, line, isLater }: { tick: number; line: string; isLater: boolean }) {
  return (
    <div className={isLater ? "run-line later" : "run-line"}>
      <span>{tick}</span> <span>{line}</span>
    </div>
  );
});

export function Log() {
  const log = useRun((run) => run.log);
  const scrubbedTo = useRun(({ state }) => (state.tick < state.latestTick ? state.tick : Infinity));
  const box = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  useLayoutEffect(() => {
    if (box.current && follows.current) box.current.scrollTop = box.current.scrollHeight;
  }, [log]);
  return (
    <div className="run-log">
      <Heading title="Log" />
      <div
        ref={box}
        className="run-scroll form-code"
        role="log"
        aria-label="Log"
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          follows.current = scrollHeight - scrollTop - clientHeight < 8;
        }}
      >
        {log.map(({ serial, tick, line }) => (
          <Line key={serial} tick={tick} line={line} isLater={tick > scrubbedTo} />
        ))}
      </div>
    </div>
  );
}
