// A plan must not be applied after its asker or approver has left. Slack does not tell the app when someone leaves a
// group or the workspace, so this module polls Slack and revokes the rights of anyone who has left.
import { openClicks, openRevocations } from '#libs/changes';
import type { Reply } from '#libs/messages';
import type { Service } from '#libs/runtime';
import type { ChangeIndex } from '../../results/change-index.ts';
import { slackUserId, type Directory } from '../client/directory.ts';

interface DepartureOptions extends Pick<Service, 'policy' | 'redis' | 'log' | 'now'> {
  changeIndex: Pick<ChangeIndex, 'open'>;
  directory: Pick<Directory, 'person' | 'members'>;
}

const usersAmong = (actors: (string | undefined)[]): string[] =>
  [...new Set(actors)].flatMap((actor) => slackUserId(actor) ?? []);

/** Checks for departures every `everyMs`. Returns a function that stops the checks. */
export function watchDepartures(options: DepartureOptions, everyMs: number): () => void {
  const timer = setInterval(() => {
    revokeDeparted(options).catch((err: unknown) => options.log.warn({ err }, 'departures not noted'));
  }, everyMs).unref();
  return () => clearInterval(timer);
}

/** Checks the askers and approvers of all open plans. A failed lookup revokes nobody. */
export async function revokeDeparted({
  policy,
  redis,
  log,
  now,
  changeIndex,
  directory,
}: DepartureOptions): Promise<void> {
  const revoke = (user: string, right: 'ask' | 'approve'): Promise<unknown> =>
    openRevocations(redis).revoke(`slack:${user}`, [right], now());

  async function currentApprover({ cards }: Reply): Promise<string | undefined> {
    const card = cards?.at(-1);
    if (card?.state !== 'pending') return card?.decidedBy;
    const first = await openClicks(redis).first(card.id);
    return first?.verdict === 'approve' ? first.by : undefined;
  }

  async function checkAsker(user: string): Promise<void> {
    if ((await directory.person(user)).standing !== 'member') await revoke(user, 'ask');
  }

  /**
   * Bypasses the cache, as the check of the approver's click did. A cached group may predate the approver's joining.
   */
  async function checkApprover(user: string): Promise<void> {
    const [{ standing }, ...groups] = await Promise.all([
      directory.person(user, { fresh: true }),
      ...policy.slack.approvers.map((id) => directory.members(id, { fresh: true })),
    ]);
    if (standing !== 'member' || !groups.flat().includes(user)) await revoke(user, 'approve');
  }

  const open = await changeIndex.open();
  const approvers = usersAmong(await Promise.all(open.map(currentApprover)));
  const askers = usersAmong(open.map(({ request }) => request.asker.id));
  for (const check of await Promise.allSettled([...approvers.map(checkApprover), ...askers.map(checkAsker)]))
    if (check.status === 'rejected') log.warn({ err: check.reason }, 'slack did not say whether someone has left');
}
