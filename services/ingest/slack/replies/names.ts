// Names the members in opsgate's own lists, such as the active changes, which know them only as `slack:U0ALICE`.
import type { Cell, Reply } from '#libs/messages';
import { displayName, type Directory } from '../client/directory.ts';

/** Each name may take a call to Slack. A message has room for 30 rows, with two people in each. */
const MAX_NAMES = 60;

const isMember = (cell: Cell): cell is string => typeof cell === 'string' && /^slack:[UW][A-Z\d]+$/.test(cell);

/** A reply with a `route` holds fetched data, which stays as it is. */
export async function withNames(directory: Pick<Directory, 'person'>, reply: Reply): Promise<Reply> {
  const { route, answer } = reply;
  if (route !== undefined || !answer.tables) return reply;
  const members = [...new Set(answer.tables.flatMap(({ rows }) => rows.flat().filter(isMember)))].slice(0, MAX_NAMES);
  const names = new Map<Cell, string>(
    await Promise.all(members.map(async (actor) => [actor, await displayName(directory, actor)] as const)),
  );
  const tables = answer.tables.map((table) => ({
    ...table,
    rows: table.rows.map((row) => row.map((cell) => names.get(cell) ?? cell)),
  }));
  return { ...reply, answer: { ...answer, tables } };
}
