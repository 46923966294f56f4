// Edits one input of a node, as a value, an expression or a text.
import { useState, type KeyboardEvent } from "react";
import type { InputText, Point, Port } from "../api/document";
import { Option, stepped } from "../app/Options";
import { Popover } from "../app/Popover";
import { setInput } from "./actions";
import { isCheckBox } from "./shape";

const forms = {
  literal: { name: "Value", hint: "Type = to make it an expression." },
  expr: { name: "Expression", hint: "Such as hp - 1, or @node.port." },
  text: { name: "Text", hint: "Expressions go in braces: Hello, {name}." },
};

export function InputEditor(props: { at: Point; node: string; port: Port; onClose(): void }) {
  const { at, node, port, onClose } = props;
  const [form, setForm] = useState(port.written?.form ?? "literal");
  const [text, setText] = useState(port.written?.text ?? "");
  const [isTyped, setTyped] = useState(false);
  const [active, setActive] = useState(-1);
  const [isRefused, setRefused] = useState(false);

  const matching = (part: string) =>
    (form === "literal" ? (port.choices ?? []) : []).filter((c) => c.toLowerCase().includes(part.toLowerCase()));
  const choices = matching(isTyped ? text : "").slice(0, 200);
  const takesText = port.type === "text" || port.type === "" || port.type === "any";
  const offered = (["literal", "expr", "text"] as const).filter((f) => f !== "text" || takesText || form === f);

  async function write(value: InputText | null) {
    const isSame = value?.form === port.written?.form && value?.text === port.written?.text;
    if (isSame || (await setInput(node, port.id, value))) onClose();
    else setRefused(true);
  }

  function finish(chosen = text) {
    const keepsEmpty = port.type === "text" && !port.choices && (isTyped ? port.required : port.written);
    void write(chosen !== "" || keepsEmpty ? { form, text: chosen } : null);
  }

  function type(typed: string) {
    const startsExpression = port.wirable && form === "literal" && typed === "=";
    if (startsExpression) setForm("expr");
    setText(startsExpression ? "" : typed);
    setTyped(true);
    setRefused(false);
    const found = matching(typed);
    setActive(
      typed === "" ? -1 : found.includes(typed) ? found.indexOf(typed) : found.findIndex((c) => c.startsWith(typed)),
    );
  }

  function onKeyDown(event: KeyboardEvent) {
    setActive(stepped(event, active, choices.length) ?? active);
    if (event.key !== "Enter") return;
    event.preventDefault();
    finish(choices[active]);
  }

  return (
    <Popover
      at={{ x: at.x - 8, y: at.y - 10 }}
      label={`Input ${port.label}`}
      className="input-editor"
      onClose={onClose}
      onLeave={isRefused ? onClose : () => finish()}
    >
      <input
        autoFocus
        spellCheck={false}
        aria-label={port.label}
        aria-invalid={isRefused}
        className={form === "expr" ? "code" : undefined}
        placeholder={isCheckBox(port) ? "true, false or =" : port.placeholder}
        value={text}
        onFocus={(event) => event.target.select()}
        onChange={(event) => type(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {choices.length > 0 && (
        <div role="listbox" className="options">
          {choices.map((choice, i) => (
            <Option key={choice} isActive={i === active} onPick={() => finish(choice)} onPoint={() => setActive(i)}>
              {choice}
            </Option>
          ))}
        </div>
      )}
      {port.wirable && (
        <>
          <div className="forms">
            {offered.map((other) => (
              <button key={other} className="quiet" aria-pressed={other === form} onClick={() => setForm(other)}>
                {forms[other].name}
              </button>
            ))}
            <span>{port.type}</span>
          </div>
          <p>{forms[form].hint}</p>
        </>
      )}
    </Popover>
  );
}
