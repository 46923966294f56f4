// The nodes that can be added, or only those that fit a loose wire.
import { Fragment, useEffect, useMemo, useState } from "react";
import { api } from "../api/client";
import type { Loose, PaletteEntry, Point } from "../api/document";
import { Icon } from "../app/Icon";
import { Option, stepped } from "../app/Options";
import { Popover } from "../app/Popover";
import { inTurn, useEditor } from "../app/store";
import { search } from "./search";
import "./palette.css";

const mostShown = 400;

export function Palette(props: { at: Point; loose?: Loose; onPick(entry: PaletteEntry): void; onClose(): void }) {
  const { at, loose, onPick, onClose } = props;
  const [loading] = useState(() => {
    const { draft, graph } = useEditor.getState();
    return inTurn(() => api.palette(draft(), graph?.id ?? "", loose));
  });
  const [entries, setEntries] = useState<PaletteEntry[]>();
  const [query, setQuery] = useState("");
  const [active, setActive] = useState(0);
  useEffect(() => void loading.then((loaded) => setEntries(loaded ?? [])), [loading]);
  const found = useMemo(() => search(entries ?? [], query).slice(0, mostShown), [entries, query]);

  // Enter may come before the entries do.
  async function pickActive() {
    const entry = search((await loading) ?? [], query)[active];
    if (entry) onPick(entry);
  }

  return (
    <Popover at={at} label="Palette" className="palette" onClose={onClose} onLeave={onClose}>
      <input
        autoFocus
        spellCheck={false}
        aria-label="Search nodes"
        placeholder={loose ? "Search the nodes that fit" : "Search nodes"}
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setActive(0);
        }}
        onKeyDown={(event) => {
          setActive(stepped(event, active, found.length) ?? active);
          if (event.key === "Tab") event.preventDefault();
          if (event.key === "Enter" && !event.repeat) void pickActive();
        }}
      />
      <div role="listbox" className="options">
        {found.map((entry, i) => (
          <Fragment key={i}>
            {!query && entry.family !== found[i - 1]?.family && <h3>{entry.family}</h3>}
            <Option isActive={i === active} onPick={() => onPick(entry)} onPoint={() => setActive(i)}>
              <span className={`palette-kind kind-${entry.kind}`}>
                <Icon name={entry.kind} />
              </span>
              <span className="palette-title">{entry.title}</span>
              {query && <small>{entry.family}</small>}
            </Option>
          </Fragment>
        ))}
      </div>
      <p>{found[active]?.help ?? (entries && "No node matches.")}</p>
    </Popover>
  );
}
