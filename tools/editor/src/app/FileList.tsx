// The workspace's files, folder by folder.
import { Fragment, useState } from "react";
import { useShallow } from "zustand/react/shallow";
import { fileName } from "../panels/paths";
import { Icon, IconButton } from "./Icon";
import { Prompt } from "./Prompt";
import { useEditor } from "./store";

const folderOf = (path: string) => path.slice(0, path.lastIndexOf("/") + 1);

const bringIntoSight = (element: HTMLElement | null) => element?.scrollIntoView({ block: "nearest" });

export function FileList() {
  const { show, discard } = useEditor.getState();
  const stored = useEditor((editor) => editor.workspace?.files);
  const current = useEditor((editor) => editor.path);
  const changed = useEditor(useShallow((editor) => Object.keys(editor.drafts())));
  const [isNaming, setNaming] = useState(false);

  const kinds = new Map(stored?.map(({ path, kind }) => [path, kind]));
  const paths = [...new Set([...kinds.keys(), ...changed, current])]
    .filter(Boolean)
    .sort((a, b) => folderOf(a).localeCompare(folderOf(b)) || a.localeCompare(b));

  return (
    <section className="files" aria-label="Files">
      <header>
        <h3>Files</h3>
        <IconButton icon="plus" label="New file" onClick={() => setNaming(true)} />
      </header>
      <div className="file-list">
        {paths.map((path, index) => (
          <Fragment key={path}>
            {folderOf(path) !== folderOf(paths[index - 1] ?? "") && <div className="folder">{folderOf(path)}</div>}
            <div className="file" aria-current={path === current} ref={path === current ? bringIntoSight : undefined}>
              <button aria-label={path} title={path} onClick={() => void show(path)}>
                <Icon name={kinds.get(path) ?? "behavior"} />
                <span>{fileName(path)}</span>
                {changed.includes(path) && <i className="unsaved" title="Unsaved edits" />}
              </button>
              {changed.includes(path) && (
                <IconButton icon="undo" label={`Discard the edits to ${path}`} onClick={() => void discard(path)} />
              )}
            </div>
          </Fragment>
        ))}
      </div>
      {isNaming && (
        <Prompt
          at={{ x: 12, y: 78 }}
          label="Name of the new behavior"
          onAnswer={(name) => void show(folderOf(current) + (name.endsWith(".json") ? name : `${name}.etho.json`))}
          onClose={() => setNaming(false)}
        />
      )}
    </section>
  );
}
