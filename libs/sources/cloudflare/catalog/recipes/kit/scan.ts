import pMap from 'p-map';
import { OpsError, type Phrase } from '#libs/base';
import type { Account, CloudflareApi, Zone } from '../../api.ts';
import type { Scope } from './scope.ts';
import { listed } from './wording.ts';

/** Reads in flight at once. The limiter, not this, keeps to Cloudflare's quota. */
export const CONCURRENCY = 20;
/** Up to this many zones are a small read, which goes ahead of scans. */
const SMALL_READ = 5;

/** Which zones an answer stands on. A failed zone is in no row and no total. */
export interface Coverage extends Omit<Scope, 'zones'> {
  zones: string[];
  failed: string[];
}

export interface Scanned<Row> {
  scope: Coverage;
  rows: Row[];
}

export type Outcome<Target, Row> = { target: Target; rows: Row[] } | { target: Target; error: OpsError };

/** Reads a part of a zone that the answer can go without. It is null when it fails, and the answer says so. */
export type ReadPart = <Value>(part: Phrase, read: () => Promise<Value>) => Promise<Value | null>;

export function isBulk({ zones }: Scope): boolean {
  return zones.length > SMALL_READ;
}

/** Reads every zone of a scope over REST, and gives each row its zone's name. */
export async function scanZones<Row>(
  api: CloudflareApi,
  scope: Scope,
  read: (zone: Zone, options: { bulk: boolean }, partOf: ReadPart) => Promise<Row[]>,
  callsFor: (zone: Zone) => number = () => 1,
): Promise<Scanned<{ zone: string } & Row>> {
  const bulk = isBulk(scope);
  if (bulk) {
    await pMap(byAccount(scope.zones), ([account, zones]) => api.expect(account, { rest: sumOf(zones, callsFor) }));
  }
  const advance = progressOf(api, scope);
  const gaps: { zone: Zone; part: Phrase; error: OpsError }[] = [];
  const outcomes = await pMap(
    scope.zones,
    async (zone) => {
      const partOf: ReadPart = (part, readIt) => valueOr(api, readIt, (error) => gaps.push({ zone, part, error }));
      const outcome = await attempt(api, zone, async () =>
        (await read(zone, { bulk }, partOf)).map((row) => ({ zone: zone.name, ...row })),
      );
      advance(1);
      return outcome;
    },
    { concurrency: CONCURRENCY },
  );
  const scanned = await gatherZones(api, scope, outcomes);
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
  const outcomes = await pMap(await api.accounts(), (account) =>
    attempt(api, account, async () => (await read(account)).map((row) => ({ account: account.name, ...row }))),
  );
  const { covered, rows } = gather(api, outcomes);
  if (outcomes.length > 1) nameAccounts(api, covered);
  return rows;
}

/** Turns an expected failure into a value, so that one target cannot lose the others. */
export async function attempt<Target, Row>(
  api: CloudflareApi,
  target: Target,
  read: () => Promise<Row[]>,
): Promise<Outcome<Target, Row>> {
  try {
    return { target, rows: await read() };
  } catch (error) {
    if (!(error instanceof OpsError) || api.run.signal.aborted) throw error;
    return { target, error };
  }
}

/** Reads a part that an answer can go without. When it fails, the answer is incomplete and says why. */
export function readPart<Value>(api: CloudflareApi, part: Phrase, read: () => Promise<Value>): Promise<Value | null> {
  return valueOr(api, read, (error) => api.run.incomplete(leftOut(part, error)));
}

async function valueOr<Value>(
  api: CloudflareApi,
  read: () => Promise<Value>,
  onFailure: (error: OpsError) => void,
): Promise<Value | null> {
  const outcome = await attempt(api, null, async () => [await read()]);
  if ('rows' in outcome) return outcome.rows[0] ?? null;
  onFailure(outcome.error);
  return null;
}

/** The value of `read`, or that of `instead` when it fails with one of these codes. */
export async function orOn<Value>(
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

function leftOut(part: Phrase, { phrase }: OpsError): Phrase {
  return {
    en: `Could not read, and so left out: ${part.en}. ${phrase.en}`,
    ko: `조회하지 못해 결과에서 뺐습니다: ${part.ko}. ${phrase.ko}`,
  };
}

/** Joins the rows and names what failed. With nothing read there is no answer, so the failure is thrown. */
export function gather<Target extends { name: string }, Row>(
  api: CloudflareApi,
  outcomes: Outcome<Target, Row>[],
): { covered: Target[]; failed: Target[]; rows: Row[] } {
  const successes = outcomes.filter((outcome) => 'rows' in outcome);
  const failures = outcomes.filter((outcome) => 'error' in outcome);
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

export async function gatherZones<Row>(
  api: CloudflareApi,
  scope: Scope,
  outcomes: Outcome<Zone, Row>[],
): Promise<Scanned<Row>> {
  const { covered, failed, rows } = gather(api, outcomes);
  if (scope.zones.length > 1 && (await api.accounts()).length > 1) nameAccounts(api, [...byAccount(covered).keys()]);
  const namesOf = (zones: Zone[]): string[] => zones.map(({ name }) => name).sort();
  return { scope: { ...scope, zones: namesOf(covered), failed: namesOf(failed) }, rows };
}

/** Two tokens may each reach some zones of one account, and neither can read the other's. */
export function byAccount(zones: Zone[]): Map<Account, Zone[]> {
  const keyOf = ({ instance, id }: Account): string => `${instance} ${id}`;
  const accounts = new Map(zones.map(({ account }) => [keyOf(account), account]));
  return Map.groupBy(zones, ({ account }) => accounts.get(keyOf(account)) ?? account);
}

/** Returns the function to call as zones finish. */
export function progressOf(api: CloudflareApi, scope: Scope): (finished: number) => void {
  const total = scope.zones.length;
  let done = 0;
  return (finished) => {
    done += finished;
    if (!isBulk(scope)) return;
    api.run.progress({ en: `Read ${done} of ${total} zones…`, ko: `존 ${total}개 중 ${done}개 조회…` });
  };
}

export function sumOf<Row>(rows: readonly Row[], amount: (row: Row) => number): number {
  return rows.reduce((sum, row) => sum + amount(row), 0);
}

export function nameAccounts(api: CloudflareApi, accounts: { name: string }[]): void {
  const names = listed([...new Set(accounts.map(({ name }) => name))]);
  api.run.notice({ en: `Accounts covered: ${names.en}.`, ko: `조회한 계정: ${names.ko}` });
}
