// Joins opsgate's own writes with the audit log, which reports each of them again some minutes later.
import { isRecord } from '#libs/base';
import { entryOfWrite, type OwnWrite } from '#libs/sources/kit';
import { blockVisitors } from '../../../actions/firewall.ts';
import { actions } from '../../../actions/index.ts';
import { clauseCondition, readParts } from '../../../expressions/clauses.ts';
import { changedSomething, fromLog, type Change, type Logged } from './change.ts';
import { entryDetail, resourceType, type Entry } from './entry.ts';

/** How long before and after opsgate sent a write the log may date it: clocks differ, and a call takes time. */
const LOGGED_WITHIN_MS = { before: 5_000, after: 35_000 };

/** Puts each write in place of its audit entry, or beside the entries if the log does not have it yet. */
export function withOwnWrites(changes: Change[], writes: OwnWrite[]): Change[] {
  const left = new Set(changes);
  const byTime = changes.map((change) => ({ change, ms: Date.parse(change.at) })).sort((a, b) => a.ms - b.ms);
  const own = writes.map((write) => {
    const expected = expectedEntry(write);
    const isSameWrite = write.action === blockVisitors.name ? changesClause : doesTheSame;
    const same = loggedNear(byTime, Date.parse(write.at)).find(
      (change) => left.has(change) && isEntryOf(expected, change, isSameWrite),
    );
    if (same) left.delete(same);
    const logged = same ? { ...expected, token: same.logged?.token ?? null, result: 'success' } : expected;
    const { actor, summary } = entryOfWrite({ ...write, confirmed: write.confirmed || same !== undefined });
    return { ...fromLog(logged), actor, summary, request: write.request };
  });
  return [...left, ...own];
}

/** Yields the changes whose time fits a write's, nearest first. A large plan has thousands, and the first often fits. */
function* loggedNear(byTime: { change: Change; ms: number }[], sentMs: number): Generator<Change> {
  let before = byTime.findLastIndex(({ ms }) => ms < sentMs);
  for (let after = before + 1; ;) {
    const [early, late] = [byTime[before], byTime[after]];
    const earlyMs = early && sentMs - early.ms <= LOGGED_WITHIN_MS.before ? sentMs - early.ms : Infinity;
    const lateMs = late && late.ms - sentMs <= LOGGED_WITHIN_MS.after ? late.ms - sentMs : Infinity;
    const next = byTime[earlyMs < lateMs ? before-- : after++];
    if (!next || Math.min(earlyMs, lateMs) === Infinity) return;
    yield next.change;
  }
}

/** Writes a change as the log would, so that it is found and said like any other. */
function expectedEntry({ at, action, effect, path, zone, confirmed, ...states }: OwnWrite): Logged & { at: string } {
  const phase = actions.find(({ name }) => name === action)?.phase;
  const [before, after] = [states.before, states.after].map((state) => (isRecord(state) ? { phase, ...state } : null));
  const entry: Entry = {
    id: null,
    at,
    actor: null,
    actor_email: null,
    token: null,
    action: effect,
    description: null,
    result: confirmed ? 'success' : null,
    resource: resourceType([], path),
    resource_id: null,
    uri: path ?? null,
    before,
    after,
    zone: zone ?? null,
    zone_id: null,
  };
  // The log quotes a whole ruleset, in which the path finds the rule. A card has only the rule.
  return { ...entry, at, detail: entryDetail(entry.resource === 'ruleset' ? { ...entry, uri: null } : entry) };
}

function isEntryOf(expected: Logged, change: Change, isSameWrite: typeof doesTheSame): boolean {
  const { logged } = change;
  if (!logged) return false;
  // The log's first version has no paths.
  const isSamePlace = logged.uri
    ? expected.uri !== null && logged.uri.replace(/\?.*/, '').endsWith(expected.uri)
    : logged.resource === expected.resource && logged.zone === expected.zone;
  return isSamePlace && changedSomething(change) && isSameWrite(logged, expected);
}

function doesTheSame(logged: Logged, expected: Logged): boolean {
  return (logged.action === 'delete') === (expected.action === 'delete') && !contradicts(logged, expected);
}

/** The log has the whole rule that blocks share, where a block's card has only its own clause. */
function changesClause({ detail }: Logged, { before, after }: Logged): boolean {
  const own = [before, after].find(isRecord)?.expression;
  const [was, is] = [detail.before, detail.after].map(
    (rule) =>
      readParts(typeof rule?.expression === 'string' ? rule.expression : '').find(
        ({ clause }) => clause && clauseCondition(clause) === own,
      )?.text,
  );
  return was !== is;
}

/** Someone else may write to the same path at the same time, and that change must not be hidden. */
function contradicts({ detail: one }: Logged, { detail: other }: Logged): boolean {
  const [ours, theirs] = [other.after ?? other.before ?? {}, one.after ?? one.before ?? {}];
  // Cloudflare changes the case of names, and puts quotation marks round a TXT record.
  const plain = (value: unknown): string => JSON.stringify(value).toLowerCase().replaceAll('\\"', '');
  return Object.entries(ours).some(
    ([name, value]) => !isRecord(value) && name in theirs && plain(value) !== plain(theirs[name]),
  );
}
