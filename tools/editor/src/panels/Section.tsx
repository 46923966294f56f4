// A list of declarations of one kind: a line for each, which opens to its fields.
import { type ReactNode, useState } from "react";
import type { Declared } from "../api/document";
import { IconButton } from "../app/Icon";
import { remove, rename } from "./change";
import { Heading, Prompt, Row, TextField } from "./fields";

export interface Summary {
  name: string;
  detail: string;
  colour: string;
}

export function SummaryLine({ name, detail, colour }: Summary) {
  return (
    <>
      <span className="decl-dot" style={{ background: colour }} />
      <span className="form-clip">{name}</span> <span className="decl-detail form-clip">{detail}</span>
    </>
  );
}

interface Props<Item> {
  title: string;
  what: Declared;
  items: Item[];
  summarize(item: Item): Summary;
  fields(item: Item): ReactNode;
  onAdd(name: string): Promise<boolean>;
  onOpen?(item: Item): void;
}

export function Section<Item extends { name: string }>(props: Props<Item>) {
  const { title, what, items, summarize, fields, onAdd, onOpen } = props;
  const [adding, setAdding] = useState(false);
  // Both names, while one is renamed.
  const [open, setOpen] = useState<string[]>([]);

  async function add(name: string) {
    const added = await onAdd(name);
    if (added) setOpen([name]);
    return added;
  }

  async function renameTo(name: string, to: string) {
    if (!items.some((item) => item.name === to)) setOpen([name, to]);
    await rename(what, name, to);
  }

  return (
    <section aria-label={title}>
      <Heading title={title}>
        <IconButton icon="plus" label={`Add ${what}`} onClick={() => setAdding(true)} />
      </Heading>
      <ul className="form-list">
        {items.map((item, index) => {
          const isOpen = open.includes(item.name);
          const toggle = () => {
            setOpen(isOpen ? [] : [item.name]);
            if (!isOpen) onOpen?.(item);
          };
          return (
            <li key={index} className={isOpen ? "decl-item open" : "decl-item"}>
              <div className="decl-line">
                <button
                  className="decl-summary"
                  aria-label={`${what} ${item.name}`}
                  aria-expanded={isOpen}
                  onClick={toggle}
                >
                  <SummaryLine {...summarize(item)} />
                </button>
                <IconButton
                  icon="close"
                  label={`Remove ${what} ${item.name}`}
                  onClick={() => remove(what, item.name)}
                />
              </div>
              {isOpen && (
                <div className="form-fields decl-fields">
                  <Row caption="Name">
                    <TextField
                      label={`Name of the ${what}`}
                      value={item.name}
                      onCommit={(to) => renameTo(item.name, to)}
                    />
                  </Row>
                  {fields(item)}
                </div>
              )}
            </li>
          );
        })}
      </ul>
      {adding && <Prompt label={`Name of the new ${what}`} onSubmit={add} onClose={() => setAdding(false)} />}
    </section>
  );
}
