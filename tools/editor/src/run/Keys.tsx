// Keys for the run: a button for each that the graphs name, and a pad that passes on the real keyboard.
import { type KeyboardEvent, useRef } from "react";
import { useRun } from "./store";

// Hosts name keys in their own ways. The spelling that a graph uses wins.
function nameOf({ key, code }: KeyboardEvent, named: string[]): string {
  const plain = key === " " ? "Space" : key.length === 1 ? key.toUpperCase() : key.replace(/^Arrow/, "");
  const spellings = [plain, key, code, ...(key === "Enter" ? ["Return"] : [])].map((name) => name.toLowerCase());
  return named.find((name) => spellings.includes(name.toLowerCase())) ?? plain;
}

export function Keys() {
  const keys = useRun((run) => run.state.keys).map((key) => key.charAt(0).toUpperCase() + key.slice(1));
  // By what holds each key down, since Shift may change a key's name before it comes up.
  const held = useRef(new Map<string, string>());

  function press(holder: string, key: string) {
    if (held.current.has(holder)) return;
    held.current.set(holder, key);
    void useRun.getState().send({ op: "key", key, down: true });
  }

  function release(holder: string) {
    const key = held.current.get(holder);
    held.current.delete(holder);
    if (key !== undefined) void useRun.getState().send({ op: "key", key, down: false });
  }

  function onKeyDown(event: KeyboardEvent) {
    if (/^(Tab|F\d+)$/.test(event.key) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    event.stopPropagation();
    press(event.code, nameOf(event, keys));
  }

  return (
    <div className="form-wrap run-keys">
      {keys.map((key) => (
        <button
          key={key}
          className="run-key"
          aria-label={`Key ${key}`}
          onPointerDown={() => press("button", key)}
          onPointerUp={() => release("button")}
          onPointerLeave={() => release("button")}
          onClick={(event) => {
            if (event.detail > 0) return; // The pointer has pressed it already.
            press("button", key);
            release("button");
          }}
        >
          {key}
        </button>
      ))}
      <div
        className="run-pad"
        role="application"
        aria-label="Game keyboard"
        tabIndex={0}
        onKeyDown={onKeyDown}
        onKeyUp={(event) => release(event.code)}
        onBlur={() => [...held.current.keys()].forEach(release)}
      >
        <span>Click to use the keyboard</span>
        <span>Keys go to the game</span>
      </div>
    </div>
  );
}
