// The file as text, where even one that is not JSON can be mended. A coloured copy lies under the field.
import { memo, useEffect, useRef, useState } from "react";
import { classes } from "./classes";
import { useEditor } from "./store";

const lineHeight = 20;
const token = /("(?:[^"\\]|\\.)*"\s*:|"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*|true|false|null)/;

const classOf = (text: string) => (text.endsWith(":") ? "key" : text.startsWith('"') ? "string" : "number");

const Line = memo(function Line({ text, mark }: { text: string; mark?: string }) {
  const parts = text.length > 2000 ? [text] : text.split(token);
  return (
    <div className={classes("line", mark)}>
      {parts.map((part, i) =>
        i % 2 === 0 ? (
          part
        ) : (
          <span key={i} className={classOf(part)}>
            {part}
          </span>
        ),
      )}
    </div>
  );
});

export function TextTab() {
  const path = useEditor((editor) => editor.path);
  const stored = useEditor((editor) => editor.text);
  const problems = useEditor((editor) => editor.view?.problems);
  const target = useEditor((editor) => editor.target);
  const [typed, setTyped] = useState<string | null>(null); // Until the store has it.
  const scroller = useRef<HTMLDivElement>(null);
  const field = useRef<HTMLTextAreaElement>(null);
  const text = typed ?? stored;

  useEffect(() => {
    if (!target?.line || !field.current) return;
    const above = field.current.value.split("\n").slice(0, target.line - 1);
    const offset = above.reduce((sum, line) => sum + line.length + 1, (target.column ?? 1) - 1);
    field.current.setSelectionRange(offset, offset);
    field.current.focus({ preventScroll: true });
    scroller.current?.scrollTo({ top: (target.line - 6) * lineHeight });
  }, [target]);

  async function type(next: string) {
    setTyped(next);
    await useEditor.getState().setText(path, next);
    setTyped((latest) => (latest === next ? null : latest));
  }

  const marks = new Map(
    problems?.flatMap((p) => (p.file === path ? [[p.line, p.warning ? "is-warning" : "is-error"]] : [])),
  );
  return (
    <div ref={scroller} className="text-tab">
      <div className="text-sheet">
        <div aria-hidden>
          {text.split(/\r?\n/).map((line, i) => (
            <Line key={i} text={line} mark={marks.get(i + 1)} />
          ))}
        </div>
        <textarea
          ref={field}
          aria-label="Text of the file"
          wrap="off"
          spellCheck={false}
          value={text}
          onChange={(event) => void type(event.target.value)}
        />
      </div>
    </div>
  );
}
