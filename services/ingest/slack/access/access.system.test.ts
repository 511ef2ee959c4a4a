import { expect, test } from 'vitest';
import { useSlackSurface } from '#test/slack/surface';

const start = useSlackSurface();

/** The sources that the question was granted, or why it was denied. */
async function outcome({ slack, submitted, denied }, user, channel, more = {}) {
  const { ts } = await slack.say('@opsgate list zones', { user, channel, ...more });
  const isThis = ({ origin }) => origin.threadTs === ts;
  expect(submitted.some(isThis)).not.toBe(denied.some(isThis));
  return submitted.find(isThis)?.asker.sources ?? denied.find(isThis).reason.en;
}

test('nobody is served until named, and the refusal gives the ids to add', async () => {
  const surface = await start({ policy: { grants: { sql: ['U0ALICE'] } } });
  expect(await outcome(surface, 'U0ALICE', 'C0OPS')).toMatch(/C0OPS to slack.channels, or U0ALICE to slack.users/);
  expect(await outcome(surface, 'U0ALICE', 'D0ALICE')).toMatch(/add U0ALICE to slack.users/);
  expect(surface.denied[0]).toMatchObject({ asker: { sources: [] }, reason: { ko: expect.stringContaining('C0OPS') } });
});

test('a channel admits its members there; a person or group is admitted anywhere', async () => {
  const surface = await start({ policy: { slack: { channels: ['C0OPS'], users: ['U0ALICE', 'S0ONCALL'] } } });
  expect(await outcome(surface, 'U0CAROL', 'C0OPS')).toEqual(['cloudflare']);
  expect(await outcome(surface, 'U0CAROL', 'C0RANDOM')).toMatch(/do not have access/);
  expect(await outcome(surface, 'U0CAROL', 'D0CAROL')).toMatch(/do not have access/);
  expect(await outcome(surface, 'U0ALICE', 'C0RANDOM')).toEqual(['cloudflare']);
  expect(await outcome(surface, 'U0BOB', 'D0BOB')).toEqual(['cloudflare']);
});

test('guests, outsiders and shared channels are refused even when named', async () => {
  const users = ['U0ALICE', 'U0GUEST', 'U0OUTSIDER', 'U0GONE', 'U0SINGLE'];
  const surface = await start({ policy: { slack: { channels: ['C0OPS', 'C0SHARED'], users } } });
  surface.slack.workspace.users.set('U0GONE', { deleted: true }).set('U0SINGLE', { is_ultra_restricted: true });
  expect(await outcome(surface, 'U0GUEST', 'C0OPS')).toMatch(/guest/);
  expect(await outcome(surface, 'U0SINGLE', 'C0OPS')).toMatch(/guest/);
  expect(await outcome(surface, 'U0OUTSIDER', 'C0OPS')).toMatch(/only full members/);
  expect(await outcome(surface, 'U0GONE', 'C0OPS')).toMatch(/only full members/);
  expect(await outcome(surface, 'U0ALICE', 'C0OPS', { user_team: 'T0OTHER' })).toMatch(/only full members/);
  expect(await outcome(surface, 'U0ALICE', 'C0SHARED')).toMatch(/shared with another organization/);
});

test('on Enterprise Grid, a member of this workspace may have another as their home', async () => {
  const surface = await start();
  const grid = (teams) => ({ team_id: 'T0SISTER', enterprise_user: { enterprise_id: 'E0ORG', teams } });
  surface.slack.workspace.users.set('U0BOB', grid(['T0SISTER', 'T0HOME'])).set('U0CAROL', grid(['T0SISTER']));
  expect(await outcome(surface, 'U0BOB', 'C0OPS', { user_team: 'E0ORG' })).toEqual(['cloudflare']);
  expect(await outcome(surface, 'U0CAROL', 'C0OPS')).toMatch(/only full members/);
});

test('on Enterprise Grid, a colleague of a sibling workspace is a member, and one of another organization is not', async () => {
  const surface = await start({ prepare: ({ workspace }) => (workspace.organization = 'E0ORG') });
  const of = (enterprise_id) => ({ team_id: 'T0SISTER', enterprise_user: { enterprise_id, teams: ['T0SISTER'] } });
  surface.slack.workspace.users.set('U0BOB', of('E0ORG')).set('U0CAROL', of('E0OTHER'));
  expect(await outcome(surface, 'U0BOB', 'C0OPS', { user_team: 'T0SISTER' })).toEqual(['cloudflare']);
  expect(await outcome(surface, 'U0BOB', 'D0BOB')).toMatch(/do not have access/);
  expect(await outcome(surface, 'U0CAROL', 'C0OPS')).toMatch(/only full members/);
});

test('grants add sources by person, group and channel, with one lookup each', async () => {
  const grants = { sql: ['C0OPS'], loki: ['U0ALICE'], tempo: ['S0ONCALL'] };
  const surface = await start({ policy: { slack: { channels: ['C0OPS'], users: ['U0ALICE'] }, grants } });
  expect(await outcome(surface, 'U0ALICE', 'C0OPS')).toEqual(['cloudflare', 'sql', 'loki']);
  expect(await outcome(surface, 'U0ALICE', 'D0ALICE')).toEqual(['cloudflare', 'loki']);
  expect(await outcome(surface, 'U0BOB', 'C0OPS')).toEqual(['cloudflare', 'sql', 'tempo']);
  expect(surface.slack.calls.map(({ method }) => method).sort()).toEqual([
    'auth.test',
    'usergroups.users.list',
    'users.info',
    'users.info',
  ]);
});

test.for([{ error: 'plan_upgrade_required' }, { status: 503 }])(
  'a group that fails with %j admits and grants nothing',
  async (fault) => {
    const surface = await start({
      policy: { slack: { channels: ['C0OPS'], users: ['S0ONCALL'] }, grants: { sql: ['S0ONCALL'] } },
    });
    surface.slack.fail('usergroups.users.list', { ...fault, times: Infinity });
    expect(await outcome(surface, 'U0BOB', 'D0BOB')).toMatch(/ask an admin/i);
    expect(await outcome(surface, 'U0BOB', 'C0OPS')).toEqual(['cloudflare']);
  },
);

test('a passing lookup failure is redelivered; a lasting one is told', async () => {
  const surface = await start();
  surface.slack.fail('users.info', { status: 500, times: 2 });
  expect(await outcome(surface, 'U0ALICE', 'D0ALICE')).toEqual(['cloudflare']);
  surface.slack.fail('users.info', { status: 500, times: 4 });
  expect(await outcome(surface, 'U0BOB', 'D0BOB')).toMatch(/could not look up .*no_answer/);
  surface.slack.scopes.delete('users:read');
  expect(await outcome(surface, 'U0CAROL', 'C0OPS')).toMatch(/missing_scope/);
});
