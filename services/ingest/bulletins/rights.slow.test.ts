import { expect, test } from 'vitest';
import { useSlackSurface } from '#test/slack/surface';
import { createRights } from './rights.ts';

const start = useSlackSurface();
const SINCE = '2027-01-02T00:00:00.000Z';
const key = (name, roles, more = {}) => ({ name, owner: name, roles, sources: ['*'], createdAt: '', ...more });
const KEYS = [
  key('admin', ['ask']),
  key('pager', ['alert'], { sources: ['cloudflare'] }),
  key('newer', ['ask'], { createdAt: '2027-01-03T00:00:00.000Z' }),
];

test('a run reads what its principal and its place both have, and says which of them has lost its standing', async () => {
  const { poster, slack } = await start({
    policy: {
      slack: { channels: ['C0OPS', 'C0SHARED'], users: ['U0ALICE'] },
      grants: { sql: ['U0ALICE'], loki: ['C0OPS'] },
    },
  });
  slack.workspace.users.set('U0GONE', { deleted: true });
  const rights = createRights({
    keys: { find: async (name) => KEYS.find((each) => each.name === name) },
    slack: Promise.resolve(poster),
  });
  async function verdict(principal, where, role = 'ask') {
    const place = { C: { kind: 'channel', channel: where }, U: { kind: 'direct', user: where } }[where[0]] ?? {
      kind: 'console',
    };
    const found = await rights({ principal, place, role, since: SINCE });
    return found.kind === 'granted' ? found.asker.sources.join() : `no ${found.about}`;
  }

  const cases = [
    ['cloudflare,loki', 'slack:U0ALICE', 'C0OPS'],
    ['cloudflare,sql', 'slack:U0ALICE', 'U0ALICE'],
    ['cloudflare', 'slack:U0ALICE', 'C0RANDOM'],
    ['no principal', 'slack:U0BOB', 'C0RANDOM'],
    ['no principal', 'slack:U0GONE', 'C0OPS'],
    ['no principal', 'slack:U0UNKNOWN', 'C0OPS'],
    ['no place', 'slack:U0ALICE', 'C0SHARED'],
    ['cloudflare,loki', 'key:admin', 'C0OPS'],
    ['*', 'key:admin', 'console'],
    ['no place', 'key:admin', 'C0RANDOM'],
    ['no place', 'key:admin', 'U0BOB'],
    ['cloudflare', 'key:pager', 'C0RANDOM', 'alert'],
    ['no principal', 'key:pager', 'console'],
    ['no principal', 'key:revoked', 'console'],
    ['no principal', 'key:newer', 'console'],
  ];
  expect(await Promise.all(cases.map(async ([, ...asked]) => [await verdict(...asked), ...asked]))).toEqual(cases);
});
