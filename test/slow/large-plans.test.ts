import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startChanging, statesOf } from '#test/changes';
import { opsgate } from '#test/launcher';
import { planRecipe } from '#test/recipe-calls';
import { shownText, startFakeSlack } from '#test/slack/server';

const SIZE = 110;
const POLICY = {
  actions: { 'dns:updateRecord': 'approval' },
  slack: { channels: ['C0OPS'], approvers: ['U0ALICE'], approvalsChannel: 'C0APPROVALS' },
};

let ops, slack, approver;
beforeAll(async () => {
  slack = await startFakeSlack();
  ops = await startChanging(POLICY, slack.env('socket'));
  approver = await ops.createKey('approver', { roles: ['approve'] });
});
afterEach(() => ops.reset());
afterAll(() => ops.stop().then(slack.stop));

/** Gives example.com `size` records with one address, and plans to move them all. */
async function planMove(mark: number, size = SIZE) {
  const { records } = ops.cloudflare.account.zone('example.com');
  const like = records.find(({ type }) => type === 'A');
  const [from, to] = [`198.18.0.${mark}`, `198.19.0.${mark}`];
  for (let n = 0; n < size; n++)
    records.push({ ...like, id: `${mark}f${n}`.padStart(32, '0'), name: `m${mark}-${n}.example.com`, content: from });
  const planned = await planRecipe(ops, 'dns.move', { from, to, scope: ['example.com'] });
  const moved = () => ops.cloudflare.account.zone('example.com').records.filter(({ content }) => content === to);
  return { planned, moved };
}

async function ended(result) {
  await expect.poll(async () => (await ops.current(result)).status, { timeout: 60_000 }).not.toMatch(/working|await/);
  return ops.current(result);
}
const applied = async (result) => ops.approve(result, approver).then(() => ended(result));

const isStopped = ({ id }) => ops.events(id).some(({ detail }) => detail.verdict === 'stop' && detail.counted);

/** Runs `act` while the write with this number is on its way. */
function during(write: number, act: () => Promise<unknown>) {
  ops.intercept(async ({ token }) => {
    if (token === 'write' && ops.writes().length === write) await act();
    return undefined;
  });
}

test(
  'a large plan shares its reads, is stopped from Slack, resumed, and undone whole',
  { timeout: 180_000 },
  async () => {
    const { planned, moved } = await planMove(1);
    expect(ops.cloudflare.requests.length).toBeLessThan(20);
    expect(planned.approval).toMatchObject({ highRisk: true, needsSecondPerson: true });
    expect(Date.parse(planned.approval.expiresAt) - Date.now()).toBeGreaterThan(25 * 60_000);
    expect(planned.text).toContain(`Change the A record for ${SIZE} names to 198.19.0.1: ${SIZE} from 198.18.0.1`);
    const diff = await ops.cli(['approvals', 'diff', planned.approval.id]);
    expect(diff.stdout.match(/^\d+\. Change the A record/gm)).toHaveLength(SIZE);

    const stranger = await ops.createKey('stranger');
    expect((await ops.http('GET', `/v1/approvals/${planned.approval.id}/diff`, undefined, stranger)).status).toBe(404);
    expect((await ops.decide(planned, 'stop')).status).toBe(409);

    const card = () => slack.postsIn('C0APPROVALS')[0];
    await expect.poll(() => slack.buttons(card())).toEqual(['Approve', 'Reject']);
    during(7, async () => {
      await ops.decide(planned, 'stop', stranger);
      await expect.poll(() => slack.buttons(card())).toEqual(['Stop']);
      await slack.click(card(), 'Stop');
      await expect.poll(() => isStopped(planned)).toBe(true);
    });
    await slack.click(card(), 'Approve');
    const stopped = await ended(planned);
    expect(stopped).toMatchObject({ status: 'partly_applied', plans: [{ stopped: { by: 'slack:U0ALICE' } }] });
    expect(moved()).toHaveLength(7);
    await expect.poll(() => shownText(card())).toMatch(/Stopped after applying 7 of 110[^]*Stopped by: Alice/);

    ops.reset();
    const rest = (await ops.http('POST', `/v1/requests/${planned.id}/resume`)).body;
    expect((await applied(rest)).status).toBe('applied');
    expect([moved().length, ops.writes().length]).toEqual([SIZE, SIZE - 7]);

    expect((await applied(await ops.undo(planned))).status).toBe('applied');
    expect(moved()).toEqual([]);
  },
);

test("an urgent change goes between two waves, and someone else's edit is never overwritten", async () => {
  const { planned, moved } = await planMove(2);
  const urgent = await ops.plan("await add('urgent')");
  during(2, async () => void ops.approve(urgent));
  during(61, async () => void (ops.named('m2-60')[0].content = '198.18.9.9'));
  const result = await applied(planned);

  expect(ops.writes().findIndex(({ body }) => body.name === 'urgent.example.com')).toBeLessThan(60);
  expect(ops.named('m2-60')[0].content).toBe('198.18.9.9');
  expect(statesOf(result)).toMatch(/^(applied )+failed( not_sent)+$/);
  expect(moved()).toHaveLength(ops.writes().length - 1);
});

test('a requester who is no approver stops their own plan from the command line', async () => {
  const author = await ops.createKey('author');
  const planned = await ops.plan("for (const n of [1, 2, 3]) await add('own-' + n)", author);
  const place = { cwd: ops.cwd, env: { ...ops.env, OPSGATE_API_KEY: author } };
  const stopping = Promise.withResolvers();
  during(1, async () => {
    stopping.resolve(opsgate(['approvals', 'stop', planned.approval.id], place));
    await expect.poll(() => isStopped(planned)).toBe(true);
  });
  expect(statesOf(await ops.approve(planned))).toBe('applied failed not_sent');
  expect(await stopping.promise).toMatchObject({ code: 0, stdout: expect.stringMatching(/Stopped by +key:author/) });
});
