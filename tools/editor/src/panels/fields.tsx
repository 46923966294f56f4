// The controls that the panels, the chart's inspector and the run are made of.
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import "./fields.css";

interface TextProps {
  label: string;
  value: string;
  onCommit(text: string): unknown;
  brief?: string; // Shown in place of `value` while the field does not have the focus.
  placeholder?: string;
  code?: boolean;
  disabled?: boolean;
  list?: string;
}

// Commits on Enter or when it is left. It then shows `value` again, so a change that is refused does not linger.
export function TextField({ label, value, onCommit, brief, code, ...rest }: TextProps) {
  const [typed, setTyped] = useState<string | null>(null);
  // A value that keeps changing holds still while the caret is in it.
  const [held, setHeld] = useState<string | null>(null);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => void (held !== null && input.current?.select()), [held]);
  const committing = useRef<string | null>(null);
  async function commit() {
    if (typed === null || typed === committing.current) return;
    committing.current = typed;
    if (typed !== value) await onCommit(typed);
    committing.current = null;
    setHeld(null);
    setTyped((now) => (now === typed ? null : now));
  }
  return (
    <input
      {...rest}
      aria-label={label}
      className={code ? "form-code" : undefined}
      spellCheck={false}
      autoComplete="off"
      ref={input}
      value={typed ?? held ?? brief ?? value}
      onFocus={() => brief !== undefined && setHeld(value)}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={() => {
        setHeld(null);
        void commit();
      }}
      onKeyDown={(event) => {
        if (event.key === "Enter") void commit();
        if (event.key === "Escape") setTyped(null);
      }}
    />
  );
}

interface PromptProps {
  label: string;
  initial?: string;
  onSubmit(text: string): Promise<unknown>; // Something true closes it.
  onClose(): void;
  list?: string;
}

// Asks for the name of something new.
export function Prompt({ label, initial = "", onSubmit, onClose, list }: PromptProps) {
  const [text, setText] = useState(initial);
  async function submit() {
    if (text.trim() === "" || (await onSubmit(text.trim()))) onClose();
  }
  return (
    <input
      autoFocus
      className="form-prompt"
      aria-label={label}
      placeholder={label}
      list={list}
      spellCheck={false}
      autoComplete="off"
      value={text}
      onChange={(event) => setText(event.target.value)}
      onBlur={onClose}
      onKeyDown={(event) => {
        if (event.key === "Enter") void submit();
        if (event.key === "Escape") onClose();
      }}
    />
  );
}

interface ChoiceProps {
  label: string;
  value: string;
  options: string[];
  onChange(value: string): unknown;
  none?: string; // What "" is shown as, if it can be chosen.
  disabled?: boolean;
}

export function Choice({ label, value, options, onChange, none, disabled }: ChoiceProps) {
  const all = new Set([...(none === undefined ? [] : [""]), ...options, value]);
  return (
    <select aria-label={label} value={value} disabled={disabled} onChange={(event) => onChange(event.target.value)}>
      {[...all].map((option) => (
        <option key={option} value={option}>
          {option || none}
        </option>
      ))}
    </select>
  );
}

interface CheckProps {
  label: string;
  checked: boolean;
  onChange(checked: boolean): unknown;
  disabled?: boolean;
}

export function Check({ label, checked, onChange, disabled }: CheckProps) {
  const [wanted, setWanted] = useState<boolean | null>(null);
  async function change(to: boolean) {
    setWanted(to);
    await onChange(to);
    setWanted(null);
  }
  return (
    <label className="form-check">
      <input
        type="checkbox"
        checked={wanted ?? checked}
        disabled={disabled}
        onChange={(event) => void change(event.target.checked)}
      />
      {label}
    </label>
  );
}

// The controls have labels of their own, so the caption is only for the eye.
export function Row({ caption, children }: { caption: string; children: ReactNode }) {
  return (
    <div className="form-row">
      <span aria-hidden>{caption}</span>
      <div>{children}</div>
    </div>
  );
}

export function Heading({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="form-heading">
      <h2>{title}</h2>
      {children}
    </div>
  );
}
