// Draws the page once its fonts are there, since the sizes of nodes depend on them.
import "@xyflow/react/dist/base.css";
import "./app/theme.css";
import "./app/shell.css";
import "./app/floating.css";
import "./app/text.css";
import { createRoot } from "react-dom/client";
import { App } from "./app/App";
import { applyTheme, startSession } from "./app/session";
import { fonts } from "./canvas/shape";

applyTheme();
await Promise.allSettled(Object.values(fonts).map((font) => document.fonts.load(font)));
createRoot(document.getElementById("root") ?? document.body).render(<App />);
void startSession();
