// Asks for one line of text.
import { useState } from "react";
import type { Point } from "../api/document";
import { Popover } from "./Popover";

interface Props {
  at: Point;
  label: string;
  initial?: string;
  onAnswer(text: string): void; // Only if it differs from `initial`.
  onClose(): void;
}

export function Prompt({ at, label, initial = "", onAnswer, onClose }: Props) {
  const [text, setText] = useState(initial);
  function finish() {
    onClose();
    if (text.trim() !== initial) onAnswer(text.trim());
  }
  return (
    <Popover at={at} label={label} className="prompt" onClose={onClose} onLeave={finish}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          finish();
        }}
      >
        <label>
          {label}
          <input
            autoFocus
            spellCheck={false}
            value={text}
            onFocus={(event) => event.target.select()}
            onChange={(event) => setText(event.target.value)}
          />
        </label>
      </form>
    </Popover>
  );
}
