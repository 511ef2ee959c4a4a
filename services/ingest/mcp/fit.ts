/**
 * The room that a field needs for its name and a little of its value. An object with too many fields to give each this
 * much loses its later fields.
 */
const MIN_FIELD_CHARS = 200;

export interface Fitted {
  value: unknown;
  /** A note for each place where something was cut, such as `data.rows: 120 of 5000 items`. */
  cuts: string[];
}

/**
 * Shortens a value so that its JSON fits in `maxChars`. A list keeps its first items whole. The fields of an object
 * share the available room evenly, so a large field never crowds out a small field.
 */
export function fit(whole: unknown, maxChars: number): Fitted {
  const cuts: string[] = [];
  const sizes = new WeakMap<object, number>();

  function jsonSize(value: unknown): number {
    if (typeof value !== 'object' || value === null) return JSON.stringify(value ?? null).length;
    const size =
      sizes.get(value) ??
      (Array.isArray(value)
        ? value.reduce((sum: number, item) => sum + jsonSize(item) + 1, 2)
        : Object.entries(value).reduce((sum, [name, item]) => sum + jsonSize(name) + jsonSize(item) + 2, 2));
    sizes.set(value, size);
    return size;
  }

  function note(path: string, kept: number, total: number, unit: string): void {
    if (kept < total) cuts.push(`${path}: ${kept} of ${total} ${unit}`);
  }

  function cut(value: unknown, room: number, path: string): unknown {
    if (jsonSize(value) <= room) return value;
    if (typeof value === 'string') return cutText(value, room, path);
    if (Array.isArray(value)) return cutList(value, room, path);
    return typeof value === 'object' && value !== null ? cutFields(Object.entries(value), room, path) : value;
  }

  function cutText(text: string, room: number, path: string): string {
    let [length, used] = [0, jsonSize('…')];
    for (const character of text) {
      used += jsonSize(character) - 2;
      if (used > room) break;
      length += character.length;
    }
    note(path, length, text.length, 'characters');
    return `${text.slice(0, length)}…`;
  }

  function cutList(items: unknown[], room: number, path: string): unknown[] {
    let used = 2;
    const count = items.findIndex((item) => (used += jsonSize(item) + 1) > room);
    const showsPartOfOne = count === 0 && room > MIN_FIELD_CHARS / 2;
    note(path, showsPartOfOne ? 1 : count, items.length, 'items');
    return showsPartOfOne ? [cut(items[0], room - 2, `${path}[0]`)] : items.slice(0, Math.max(count, 0));
  }

  function cutFields(fields: [string, unknown][], room: number, path: string): Record<string, unknown> {
    const leastFor = (item: unknown): number => Math.min(jsonSize(item), MIN_FIELD_CHARS, room / 2);
    let used = 2;
    const kept = fields.filter(([name, item]) => (used += jsonSize(name) + 2 + leastFor(item)) <= room);
    note(path, kept.length, fields.length, 'fields');

    let left = kept.reduce((rest, [name]) => rest - jsonSize(name) - 2, room - 2);
    const fitted = new Map(kept);
    for (const [index, [name, item]] of kept.toSorted(([, a], [, b]) => jsonSize(a) - jsonSize(b)).entries()) {
      const part = cut(item, Math.floor(left / (kept.length - index)), path ? `${path}.${name}` : name);
      fitted.set(name, part);
      left -= jsonSize(part);
    }
    return Object.fromEntries(fitted);
  }

  return { value: cut(whole, maxChars, ''), cuts };
}
