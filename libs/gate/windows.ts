import type { Window } from '#libs/base';

/** One window that a source had to split into pieces reads as one again. Overlapping windows stay apart. */
export function joinWindows(windows: Iterable<Window>): Window[] {
  const joined: Window[] = [];
  const sorted = [...windows].sort((a, b) => Date.parse(a.from) - Date.parse(b.from));
  for (const window of sorted) {
    const before = joined.find(({ to }) => Date.parse(to) === Date.parse(window.from));
    if (before) before.to = window.to;
    else joined.push({ ...window });
  }
  return [...new Map(joined.map((window) => [`${window.from}/${window.to}`, window])).values()];
}
