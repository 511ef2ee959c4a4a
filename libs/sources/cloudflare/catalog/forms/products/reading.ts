// What the products' `fetch` functions share.
import { distance } from 'fastest-levenshtein';
import pMap from 'p-map';
import { z } from 'zod';
import { OpsError, type Phrase, type Window } from '#libs/base';
import type { Form } from '#libs/messages';
import type { Account, CloudflareApi, ReadOptions } from '../../api.ts';
import { parse } from '../../kit/parse.ts';
import { scanAccounts } from '../../kit/scan.ts';

const NEAREST_NAMES = 3;

/** A thing of an account. `account` is the account's name. */
export type Owned<Thing> = Thing & { account: string; owner: Account };

/** Reads things from every account. An account that fails is named under the answer. */
export function readEachAccount<Thing>(
  api: CloudflareApi,
  read: (account: Account) => Promise<Thing[]>,
): Promise<Owned<Thing>[]> {
  return scanAccounts(api, async (owner) => (await read(owner)).map((thing) => ({ ...thing, owner })));
}

/** Reads a list at a route below an account's path. */
export async function listOf<Row>(
  api: CloudflareApi,
  account: Account,
  route: string,
  row: z.ZodType<Row>,
  options?: ReadOptions & { limit?: number },
): Promise<Row[]> {
  return parse(z.array(row), await api.list(account, `/accounts/${account.id}/${route}`, options));
}

/** Warns of a slow read that takes one call for each thing. */
export async function warnIfMany(api: CloudflareApi, things: { owner: Account }[]): Promise<void> {
  const byOwner = Map.groupBy(things, ({ owner }) => owner);
  await pMap(byOwner, ([owner, own]) => api.warnIfSlow(owner, { rest: own.length }));
}

/** Makes a read that runs when it is first needed, and only once, so that several fields can share a call. */
export function once<Value>(read: () => Promise<Value>): () => Promise<Value> {
  let result: Promise<Value> | undefined;
  return () => (result ??= read());
}

/** Like `once`, for something that each account has. */
export function oncePerAccount<Value>(
  read: (account: Account) => Promise<Value>,
): (account: Account) => Promise<Value> {
  const reads = new Map<string, Promise<Value>>();
  return (account) => {
    const result = reads.get(account.id) ?? read(account);
    reads.set(account.id, result);
    return result;
  };
}

/** The values of which a form's things must have one in a field, or undefined if the form allows any. */
export function requiredValues({ where = [] }: Form, name: string): string[] | undefined {
  return where.find(({ field, op, not }) => field === name && op === 'is' && !not)?.values.map(String);
}

/**
 * Keeps the things with the given names, or all of them if no names are given. An unknown name leads to a question for
 * the asker, never to an empty answer. The Korean `noun` ends in its object particle.
 */
export function onlyNamed<Thing extends { name: string }>(
  things: Thing[],
  names: string[] | undefined,
  noun: Phrase,
  code = 'name_unknown',
): Thing[] {
  if (names === undefined) return things;
  const isCalled = (thing: Thing, name: string): boolean => thing.name.toLowerCase() === name.toLowerCase();
  const unknown = names.find((name) => !things.some((thing) => isCalled(thing, name)));
  if (unknown === undefined) return things.filter((thing) => names.some((name) => isCalled(thing, name)));
  const nearest = things
    .map(({ name }) => name)
    .sort((a, b) => distance(a, unknown) - distance(b, unknown))
    .slice(0, NEAREST_NAMES)
    .join(', ');
  throw new OpsError(
    {
      en: `No ${noun.en} named ${unknown} was found.${nearest && ` The nearest names are ${nearest}.`}`,
      ko: `이름이 ${unknown}인 ${noun.ko} 찾지 못했습니다.${nearest && ` 비슷한 이름: ${nearest}`}`,
    },
    { code, failure: 'clarify' },
  );
}

/** Sorts by a time in ISO 8601, newest first. */
export function newestFirst<Thing>(things: Thing[], time: (thing: Thing) => string | null): Thing[] {
  return things.toSorted((a, b) => Date.parse(time(b) ?? '0') - Date.parse(time(a) ?? '0'));
}

/** The list reader gives a window to every resource that has a `time`. */
export function requireWindow(window: Window | undefined): Window {
  if (!window) throw new Error('A resource that has a time was fetched without a window');
  return window;
}
