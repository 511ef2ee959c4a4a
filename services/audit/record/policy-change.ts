import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import type { Chain } from './append.ts';
import { latestOwn } from './chain.ts';
import { ownEvent } from './event.ts';

const Sections = z.record(z.string(), z.unknown());

/** Adds an event unless this is the policy that was last recorded. */
export async function recordPolicy({ database, append }: Chain, given: object, now: number): Promise<void> {
  const policy = Sections.parse(JSON.parse(JSON.stringify(given)));
  const before = z.object({ policy: Sections }).safeParse(await latestOwn(database, 'policy')).data?.policy ?? {};
  const sections = Object.keys({ ...before, ...policy });
  const changed = sections.filter((section) => !isDeepStrictEqual(before[section], policy[section]));
  if (changed.length > 0) await append([ownEvent('policy', randomUUID(), now, { changed, policy })]);
}
