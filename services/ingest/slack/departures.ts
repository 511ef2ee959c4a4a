import type { Redis } from 'ioredis';
import type { Logger } from '#libs/base';
import { openClicks, openRevocations } from '#libs/changes';
import type { Policy } from '#libs/config';
import type { Reply } from '#libs/messages';
import { createLedger } from '../ledger.ts';
import type { Results } from '../results.ts';
import type { Directory } from './directory.ts';

const EVERY_MS = 10_000;
const ACTOR = 'slack:';

interface Options {
  policy: Pick<Policy, 'slack'>;
  results: Pick<Results, 'read' | 'summary'>;
  redis: Redis;
  log: Logger;
}

const usersAmong = (actors: (string | undefined)[]): string[] =>
  [...new Set(actors)].flatMap((actor) => (actor?.startsWith(ACTOR) ? actor.slice(ACTOR.length) : []));

/** Slack is asked, since the app is not told when someone leaves a group or the workspace. */
export function watchDepartures(options: Options, directory: Directory): void {
  const look = (): Promise<void> =>
    noteDepartures(options, directory).catch((err: unknown) => options.log.warn({ err }, 'departures not noted'));
  setInterval(() => void look(), EVERY_MS).unref();
}

/** Revokes the askers and approvers of open plans who have lost their place. A failed look-up revokes nobody. */
export async function noteDepartures(
  { policy, results, redis, log }: Options,
  directory: Pick<Directory, 'person' | 'members'>,
): Promise<void> {
  const revoke = (user: string, right: 'ask' | 'approve'): Promise<unknown> =>
    openRevocations(redis).revoke(ACTOR + user, [right], Date.now());

  async function approverOf({ cards }: Reply): Promise<string | undefined> {
    const card = cards?.at(-1);
    if (card?.state !== 'pending') return card?.decidedBy;
    const first = await openClicks(redis).first(card.id);
    return first?.verdict === 'approve' ? first.by : undefined;
  }

  async function checkAsker(user: string): Promise<void> {
    if ((await directory.person(user)).standing !== 'member') await revoke(user, 'ask');
  }

  /** Afresh, as at the click: a cached group may be older than the approver's place in it. */
  async function checkApprover(user: string): Promise<void> {
    const [{ standing }, ...groups] = await Promise.all([
      directory.person(user, { fresh: true }),
      ...policy.slack.approvers.map((id) => directory.members(id, { fresh: true })),
    ]);
    if (standing !== 'member' || !groups.flat().includes(user)) await revoke(user, 'approve');
  }

  const open = await createLedger(redis, results, policy).open();
  const approvers = usersAmong(await Promise.all(open.map(approverOf)));
  const askers = usersAmong(open.map(({ request }) => request.asker.id));
  for (const check of await Promise.allSettled([...approvers.map(checkApprover), ...askers.map(checkAsker)]))
    if (check.status === 'rejected') log.warn({ err: check.reason }, 'slack did not say whether someone has left');
}
