import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { openRevocations } from '#libs/changes';
import { Policy } from '#libs/config';
import { connectRedis } from '#libs/runtime';
import { silentLog as log, startRedis } from '#test/servers';
import { createChangeIndex } from '../../results/change-index.ts';
import { revokeDeparted } from './departures.ts';

const policy = Policy.parse({ slack: { approvers: ['S0ONCALL'] } });

let server, redis;
beforeAll(async () => {
  server = await startRedis();
  redis = connectRedis(server.url, log);
});
beforeEach(() => redis.flushall());
afterAll(async () => {
  redis.disconnect();
  await server.stop();
});

const down = () => Promise.reject(new Error('Slack is down'));
const without = (gone) => async (user) => ({ standing: user === gone ? 'outsider' : 'member' });

test.each([
  ['nobody has left', {}, [false, false]],
  ['the asker is deactivated', { person: without('U0ALICE') }, [true, false]],
  ['the approver is deactivated', { person: without('U0BOB') }, [false, true]],
  ['the approver is taken out of the group', { members: async () => ['U0CAROL'] }, [false, true]],
  ['Slack does not answer', { person: down, members: down }, [false, false]],
])('while a plan is applied, and %s', async (_, lookUps, revoked) => {
  const at = new Date(Date.now() - 1_000).toISOString();
  const reply = {
    request: { id: 'r', asker: { id: 'slack:U0ALICE' }, asOf: at },
    cards: [{ id: 'c', steps: [], state: 'applying', expiresAt: at, decidedBy: 'slack:U0BOB' }],
  };
  const options = { policy, redis, log, now: Date.now };
  const changeIndex = createChangeIndex(options, { summary: async () => reply });
  await changeIndex.record(reply);
  const directory = { person: without(), members: async () => ['U0BOB'], ...lookUps };
  await revokeDeparted({ ...options, changeIndex, directory });

  const revocations = openRevocations(redis);
  const found = [
    revocations.isRevoked('slack:U0ALICE', 'ask', at),
    revocations.isRevoked('slack:U0BOB', 'approve', at),
  ];
  expect(await Promise.all(found)).toEqual(revoked);
});
