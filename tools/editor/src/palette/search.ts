// Finds the palette's entries for what has been typed, best first.
import type { PaletteEntry } from "../api/document";

// Lower is better; Infinity is no match.
function rankOf(entry: PaletteEntry, query: string): number {
  const title = entry.title.toLowerCase();
  const words = query.split(/\s+/);
  const titleWords = title.split(/[\s_.]+/);
  const hasAll = (text: string) => words.every((word) => text.toLowerCase().includes(word));
  const rank = [
    title === query,
    title.startsWith(query),
    words.every((word) => titleWords.some((other) => other.startsWith(word))),
    hasAll(title),
    titleWords.map((word) => word[0]).join("") === query,
    hasAll(`${title} ${entry.type} ${entry.family}`),
    hasAll(`${title} ${entry.help}`),
  ].indexOf(true);
  return rank < 0 ? Infinity : rank * 1000 + title.length;
}

// With nothing typed it gives them all, family by family.
export function search(entries: PaletteEntry[], typed: string): PaletteEntry[] {
  const query = typed.trim().toLowerCase();
  const families = [...new Set(entries.map((entry) => entry.family))];
  return entries
    .map((entry) => ({ entry, rank: query ? rankOf(entry, query) : families.indexOf(entry.family) }))
    .filter(({ rank }) => rank !== Infinity)
    .sort((a, b) => a.rank - b.rank)
    .map(({ entry }) => entry);
}
