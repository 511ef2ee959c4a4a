// A system for tests of changes with a time limit. Its services and its Cloudflare share a clock that a test can move on.
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'vitest';
import { createSealer, deriveKeyring } from '#libs/base';
import { readActiveChanges } from '#libs/changes';
import { connectRedis } from '#libs/runtime';
import { startChanging } from './changes.ts';
import { silentLog } from './servers.ts';

export const MINUTE = 60_000;
export const DAY = 24 * 60 * MINUTE;

const ACTIONS = ['waf:block', 'waf:rateLimit', 'zone:underAttack', 'zone:developmentMode'];
export const MITIGATING = { actions: Object.fromEntries(ACTIONS.map((action) => [action, 'approval'])) };

/** `ann` and `bob` are the keys of two approvers. Ann asks, unless a test says otherwise. */
export async function startTimed() {
  let aheadMs = 0;
  const now = () => Date.now() + aheadMs;
  const pass = (ms: number) => void (aheadMs += ms);
  const ops = await startChanging(MITIGATING, {}, { now, cloudflare: { now } });
  const stop = ops.stop.bind(ops);
  const db = connectRedis(ops.redis.url, silentLog);
  const sealer = (purpose) => createSealer(...deriveKeyring(ops.env.OPSGATE_SECRET, [], purpose));
  const approver = (name) => ops.createKey(name, { roles: ['ask', 'approve'], owner: name });
  const [ann, bob] = [await approver('ann'), await approver('bob')];

  const zone = (name = 'example.com') => ops.cloudflare.account.zone(name);
  const active = async () => (await readActiveChanges(db, sealer('active'))).changes;
  const notices = async (result) => (await ops.current(result, result.key)).notices ?? [];
  /** The result remembers the `key` that asked for it. */
  async function order(what: string, minutes: number | 'none', key = ann) {
    const text = `${what} ${minutes === 'none' ? 'permanently' : `for ${minutes} minutes`}`;
    return { ...(await ops.ask(text, {}, key)), key };
  }

  return Object.assign(ops, {
    ann,
    bob,
    now,
    pass,
    db,
    sealer,
    active,
    notices,
    order,
    block: (visitor, minutes, key?, on = 'example.com') => order(`block ${visitor} on ${on}`, minutes, key),
    underAttack: (minutes, key?, on = 'example.com') => order(`turn on under attack mode on ${on}`, minutes, key),
    extend: async ({ id, key }, minutes?: number) => ({
      ...(await ops.http('POST', `/v1/requests/${id}/extend`, { minutes }, key)).body,
      key,
    }),
    /** Has the other approver approve it. */
    async applied(asking) {
      const planned = await asking;
      expect(await ops.approve(planned, planned.key === ann ? bob : ann)).toMatchObject({ status: 'applied' });
      return planned;
    },
    /** Waits for a notice, and returns its text. */
    async told(result, kind: string): Promise<string> {
      const find = async () => (await notices(result)).findLast((notice) => notice.kind === kind)?.text;
      await expect.poll(find).toBeDefined();
      return find();
    },
    level: () => zone().settings.security_level.value,
    /** Someone else's edit, in the dashboard. */
    setLevel: (value: string) =>
      Object.assign(zone().settings.security_level, { value, modified_on: new Date(now()).toISOString() }),
    rules: (phase: string) => zone().rulesets.find((ruleset) => ruleset.phase === phase)?.rules ?? [],
    isBlocked: (address: string, name?: string) => JSON.stringify(zone(name).rulesets).includes(address),
    /** Lets so much time pass that every change ends, even one that cannot be lifted. */
    async endAll() {
      ops.reset();
      while ((await active()).length > 0) {
        pass(8 * DAY);
        await sleep(250);
      }
      ops.reset();
    },
    async stop() {
      db.disconnect();
      await stop();
    },
  });
}
