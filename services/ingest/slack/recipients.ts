import type { Directory } from './directory.ts';

/** A user group can hold the whole company. */
const MAX_RECIPIENTS = 20;

/** Whom a message to each of a list's entries goes to. A user group stands for its members. */
export async function recipientsOf(entries: string[], directory: Directory): Promise<string[]> {
  const members = await Promise.all(entries.map((entry) => directory.members(entry)));
  return [...new Set(members.flat())].slice(0, MAX_RECIPIENTS);
}
