// Reads many zones or accounts at once. If one fails, the answer omits it, names it, and is marked incomplete.
import pMap from 'p-map';
import { OpsError, type Phrase } from '#libs/base';
import type { Account, CloudflareApi, Zone } from '../api.ts';
import type { Coverage, ZoneScope } from './scope.ts';
import { listed } from './wording.ts';

/** How many reads run at once. The rate limiter, not this number, keeps the reads within Cloudflare's quota. */
export const CONCURRENCY = 20;
/** A read of up to this many zones counts as small. The rate limiter lets small reads go ahead of larger scans. */
const SMALL_READ = 5;

export interface Scanned<Row> {
  scope: Coverage;
  rows: Row[];
}

export type ReadResult<Target, Row> = { target: Target; rows: Row[] } | { target: Target; error: OpsError };

/**
 * Reads an optional part of a zone. If the read fails, it returns null and the answer says that the part is missing.
 */
export type ReadOptional = <Value>(part: Phrase, read: () => Promise<Value>) => Promise<Value | null>;

export function isBulk({ zones }: ZoneScope): boolean {
  return zones.length > SMALL_READ;
}

/** Reads every zone of a scope over REST, and gives each row its zone's name. */
export async function scanZones<Row, Scoped extends Zone = Zone>(
  api: CloudflareApi,
  scope: Omit<ZoneScope, 'zones'> & { zones: Scoped[] },
  read: (zone: Scoped, options: { bulk: boolean }, readOptional: ReadOptional) => Promise<Row[]>,
  callsFor: (zone: Zone) => number = () => 1,
): Promise<Scanned<{ zone: string } & Row>> {
  const bulk = isBulk(scope);
  if (bulk) {
    await pMap(byAccount(scope.zones), ([account, zones]) => api.warnIfSlow(account, { rest: sumBy(zones, callsFor) }));
  }
  const advance = trackProgress(api, scope);
  const gaps: { zone: Zone; part: Phrase; error: OpsError }[] = [];
  const results = await pMap(
    scope.zones,
    async (zone) => {
      const readOptional: ReadOptional = (part, readIt) =>
        valueOr(api, readIt, (error) => gaps.push({ zone, part, error }));
      const result = await tryRead(api, zone, async () =>
        (await read(zone, { bulk }, readOptional)).map((row) => ({ zone: zone.name, ...row })),
      );
      advance(1);
      return result;
    },
    { concurrency: CONCURRENCY },
  );
  const scanned = await collectZones(api, scope, results);
  const failed = new Set(scanned.scope.failed);
  const partial = gaps.filter(({ zone }) => !failed.has(zone.name));
  for (const [first, ...rest] of Map.groupBy(partial, ({ part, error }) => part.en + error.code).values()) {
    if (first === undefined) continue;
    const { en, ko } = listed([first, ...rest].map(({ zone }) => zone.name).sort());
    api.run.incomplete(leftOut({ en: `${first.part.en} (${en})`, ko: `${first.part.ko} (${ko})` }, first.error));
  }
  return scanned;
}

/** Reads every account, and gives each row its account's name. */
export async function scanAccounts<Row>(
  api: CloudflareApi,
  read: (account: Account) => Promise<Row[]>,
): Promise<({ account: string } & Row)[]> {
  const results = await pMap(await api.accounts(), (account) =>
    tryRead(api, account, async () => (await read(account)).map((row) => ({ account: account.name, ...row }))),
  );
  const { covered, rows } = collect(api, results);
  if (results.length > 1) nameAccounts(api, covered);
  return rows;
}

/** Turns an expected failure into a value, so that one failing target does not discard the other targets' results. */
export async function tryRead<Target, Row>(
  api: CloudflareApi,
  target: Target,
  read: () => Promise<Row[]>,
): Promise<ReadResult<Target, Row>> {
  try {
    return { target, rows: await read() };
  } catch (error) {
    if (!(error instanceof OpsError) || api.run.signal.aborted) throw error;
    return { target, error };
  }
}

/** Reads a part that an answer can go without. When it fails, the answer is incomplete and says why. */
export function readOptionalPart<Value>(
  api: CloudflareApi,
  part: Phrase,
  read: () => Promise<Value>,
): Promise<Value | null> {
  return valueOr(api, read, (error) => api.run.incomplete(leftOut(part, error)));
}

async function valueOr<Value>(
  api: CloudflareApi,
  read: () => Promise<Value>,
  onFailure: (error: OpsError) => void,
): Promise<Value | null> {
  const result = await tryRead(api, null, async () => [await read()]);
  if ('rows' in result) return result.rows[0] ?? null;
  onFailure(result.error);
  return null;
}

/** Returns the value of `read`. If `read` fails with one of these codes, returns the value of `instead`. */
export async function fallBackOn<Value>(
  codes: string[],
  read: Promise<Value>,
  instead: () => Promise<Value>,
): Promise<Value> {
  try {
    return await read;
  } catch (error) {
    if (error instanceof OpsError && codes.includes(error.code)) return instead();
    throw error;
  }
}

export function leftOut(part: Phrase, { phrase }: OpsError): Phrase {
  return {
    en: `Could not read, and so left out: ${part.en}. ${phrase.en}`,
    ko: `조회하지 못해 결과에서 뺐습니다: ${part.ko}. ${phrase.ko}`,
  };
}

/** Joins the rows and names the targets that failed. If every target failed, throws the first failure. */
export function collect<Target extends { name: string }, Row>(
  api: CloudflareApi,
  results: ReadResult<Target, Row>[],
): { covered: Target[]; failed: Target[]; rows: Row[] } {
  const successes = results.filter((result) => 'rows' in result);
  const failures = results.filter((result) => 'error' in result);
  if (failures[0] !== undefined && successes.length === 0) throw failures[0].error;

  for (const alike of Map.groupBy(failures, ({ error }) => error.code).values()) {
    const names = listed(alike.map(({ target }) => target.name));
    if (alike[0]) api.run.incomplete(leftOut(names, alike[0].error));
  }
  return {
    covered: successes.map(({ target }) => target),
    failed: failures.map(({ target }) => target),
    rows: successes.flatMap(({ rows }) => rows),
  };
}

export async function collectZones<Row>(
  api: CloudflareApi,
  scope: ZoneScope,
  results: ReadResult<Zone, Row>[],
): Promise<Scanned<Row>> {
  const { covered, failed, rows } = collect(api, results);
  if (scope.zones.length > 1 && (await api.accounts()).length > 1) nameAccounts(api, [...byAccount(covered).keys()]);
  const namesOf = (zones: Zone[]): string[] => zones.map(({ name }) => name).sort();
  return { scope: { ...scope, zones: namesOf(covered), failed: namesOf(failed) }, rows };
}

/**
 * Groups zones by account and instance. Two tokens may reach different zones of one account, and neither token can read
 * the other's zones.
 */
export function byAccount(zones: Zone[]): Map<Account, Zone[]> {
  const keyOf = ({ instance, id }: Account): string => `${instance} ${id}`;
  const accounts = new Map(zones.map(({ account }) => [keyOf(account), account]));
  return Map.groupBy(zones, ({ account }) => accounts.get(keyOf(account)) ?? account);
}

/** Reports a scan's progress. Call the returned function with the number of zones that have just finished. */
export function trackProgress(api: CloudflareApi, scope: ZoneScope): (finished: number) => void {
  const total = scope.zones.length;
  let done = 0;
  return (finished) => {
    done += finished;
    if (!isBulk(scope)) return;
    api.run.progress({ en: `Read ${done} of ${total} zones…`, ko: `존 ${total}개 중 ${done}개 조회…` });
  };
}

export function sumBy<Row>(rows: readonly Row[], amount: (row: Row) => number): number {
  return rows.reduce((sum, row) => sum + amount(row), 0);
}

export function nameAccounts(api: CloudflareApi, accounts: { name: string }[]): void {
  const names = listed([...new Set(accounts.map(({ name }) => name))]);
  api.run.notice({ en: `Accounts covered: ${names.en}.`, ko: `조회한 계정: ${names.ko}` });
}
