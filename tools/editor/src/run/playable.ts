// What can be played for the file that is shown: itself, and the scenes that use it.
import { useEffect, useState } from "react";
import { api } from "../api/client";
import type { Workspace } from "../api/document";
import { useEditor } from "../app/store";
import { relativePath } from "../panels/paths";
import { draftOf } from "./session";

// Each is compiled to learn what it uses, so only the nearest are asked.
const mostScenes = 24;

const known = new WeakMap<Workspace, Map<string, Promise<string[]>>>();

function usesOf(workspace: Workspace, scene: string): Promise<string[]> {
  const scenes = known.get(workspace) ?? new Map<string, Promise<string[]>>();
  const uses =
    scenes.get(scene) ??
    draftOf(scene)
      .then(api.view)
      .then(
        (view) => view.uses,
        () => [],
      );
  known.set(workspace, scenes.set(scene, uses));
  return uses;
}

export function usePlayable(): string[] {
  const workspace = useEditor((editor) => editor.workspace);
  const path = useEditor((editor) => editor.path);
  const [found, setFound] = useState<{ path: string; scenes: string[] }>({ path, scenes: [] });
  useEffect(() => {
    if (!workspace || workspace.attached || path === "") return;
    let stale = false;
    const distance = (scene: string) => relativePath(path, scene).split("/").length;
    const nearest = workspace.files
      .flatMap((file) => (file.kind === "scene" && !file.path.endsWith(".scenario.json") ? [file.path] : []))
      .sort((a, b) => distance(a) - distance(b))
      .slice(0, mostScenes);
    void (async () => {
      const scenes: string[] = [];
      for (const scene of nearest) {
        const uses = await usesOf(workspace, scene);
        if (stale) return;
        if (scene === path || !uses.includes(path)) continue;
        scenes.push(scene);
        setFound({ path, scenes: [...scenes] });
      }
    })();
    return () => void (stale = true);
  }, [workspace, path]);
  return [path, ...(found.path === path ? found.scenes : [])];
}
