// What the behavior that is shown declares and uses.
import { useEditor } from "../app/store";
import { Events } from "./Events";
import { Machines } from "./Machines";
import { SeenThroughUses, Uses } from "./Uses";
import { Variables } from "./Variables";
import "./declarations.css";

export function Declarations() {
  const path = useEditor((editor) => editor.path);
  const behavior = useEditor((editor) => editor.behavior);
  if (!behavior) return null;
  return (
    <div className="decl" key={`${path} ${behavior.name}`}>
      <Variables behavior={behavior} />
      <Events behavior={behavior} />
      <Machines behavior={behavior} />
      <Uses behavior={behavior} />
      <SeenThroughUses behavior={behavior} />
    </div>
  );
}
