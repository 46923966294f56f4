// A list to pick from while the focus stays in a field.
import { useEffect, useRef, type KeyboardEvent, type ReactNode } from "react";

// The option that an arrow key leads to, if the key is one.
export function stepped(event: KeyboardEvent, active: number, count: number): number | undefined {
  if ((event.key !== "ArrowDown" && event.key !== "ArrowUp") || count === 0) return undefined;
  event.preventDefault();
  return event.key === "ArrowDown" ? (active + 1) % count : (Math.max(active, 0) + count - 1) % count;
}

export function Option(props: { isActive: boolean; onPick(): void; onPoint(): void; children: ReactNode }) {
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (props.isActive) element.current?.scrollIntoView({ block: "nearest" });
  }, [props.isActive]);
  return (
    <div
      ref={element}
      role="option"
      className="option"
      aria-selected={props.isActive}
      onClick={props.onPick}
      onMouseMove={(event) => {
        if (event.movementX || event.movementY) props.onPoint();
      }}
    >
      {props.children}
    </div>
  );
}
