// What the page has to tell: a passing notice, or that the server is gone.
import { useEffect } from "react";
import { fileName } from "../panels/paths";
import { classes } from "./classes";
import { IconButton } from "./Icon";
import { useEditor } from "./store";

function downloadDrafts() {
  for (const [path, text] of Object.entries(useEditor.getState().drafts())) {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    link.download = fileName(path);
    link.click();
    URL.revokeObjectURL(link.href);
  }
}

const dismiss = () => useEditor.setState({ notice: null });

export function Notices() {
  const notice = useEditor((editor) => editor.notice);
  const serverLost = useEditor((editor) => editor.serverLost);
  const hasDrafts = useEditor((editor) => Object.keys(editor.drafts()).length > 0);
  useEffect(() => {
    if (!notice) return;
    const timer = setTimeout(dismiss, notice.isError ? 10_000 : 2500);
    return () => clearTimeout(timer);
  }, [notice]);
  return (
    <div className="notices">
      {serverLost && (
        <div role="alert" className="notice is-error">
          <span>
            <b>The server does not answer.</b> Run <code>etho edit --port {location.port}</code> on the same folder and
            open the address that it prints.{hasDrafts && " Your unsaved edits will be there."}
          </span>
          {hasDrafts && <button onClick={downloadDrafts}>Download them</button>}
        </div>
      )}
      {notice && (
        <div role={notice.isError ? "alert" : "status"} className={classes("notice", notice.isError && "is-error")}>
          <span>{notice.text}</span>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </div>
      )}
    </div>
  );
}
