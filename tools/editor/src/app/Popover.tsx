// A box that floats at a place on the screen, and stays inside the window.
import { useEffect, useLayoutEffect, useRef, type ReactNode } from "react";
import type { Point } from "../api/document";

interface Props {
  at: Point;
  label: string;
  className: string;
  onClose(): void; // On Escape.
  onLeave(): void; // On a click elsewhere.
  children: ReactNode;
}

export function Popover({ at, label, className, onClose, onLeave, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!box.current) return;
    const { style, offsetWidth, offsetHeight } = box.current;
    style.left = `${Math.max(8, Math.min(at.x, innerWidth - offsetWidth - 8))}px`;
    style.top = `${Math.max(8, Math.min(at.y, innerHeight - offsetHeight - 8))}px`;
  });
  useEffect(() => {
    const leave = ({ target }: PointerEvent) => {
      if (!box.current?.contains(target as Node)) onLeave();
    };
    addEventListener("pointerdown", leave, true);
    return () => removeEventListener("pointerdown", leave, true);
  }, [onLeave]);
  return (
    <div
      ref={box}
      role="dialog"
      aria-label={label}
      className={`popover ${className}`}
      onKeyDown={(event) => {
        if (event.key === "Escape") onClose();
      }}
      onMouseDown={(event) => {
        // The focus stays in the field.
        if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
      }}
      onContextMenu={(event) => {
        if (!(event.target instanceof HTMLInputElement)) event.preventDefault();
      }}
    >
      {children}
    </div>
  );
}
