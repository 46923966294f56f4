// Paths in the workspace, and as `uses` spells them: from the folder of the file that has them.
const folderOf = (path: string) => path.split("/").slice(0, -1);

export function relativePath(from: string, path: string): string {
  const [folder, parts] = [folderOf(from), path.split("/")];
  let shared = 0;
  while (shared < folder.length && folder[shared] === parts[shared]) shared++;
  return [...folder.slice(shared).map(() => ".."), ...parts.slice(shared)].join("/");
}

export function resolvedPath(from: string, written: string): string {
  const parts = folderOf(from);
  for (const part of written.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

export const fileName = (path: string) => path.slice(path.lastIndexOf("/") + 1);

// Without the folder and the endings.
export const stemOf = (path: string) => fileName(path).replace(/\..*$/, "");
