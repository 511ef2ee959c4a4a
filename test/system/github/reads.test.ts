import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '#libs/understanding';
import { startFakeGitHub } from '#test/fake-github';
import { testRun } from '#test/gate';
import { Draft } from '../../../libs/sources/github/catalog/actions.ts';
import { createReader } from '../../../libs/sources/github/read/index.ts';
import { createWriter } from '../../../libs/sources/github/write/index.ts';

let github, app;
beforeAll(async () => void (github = await startFakeGitHub()));
beforeEach(() => void (app = github.repository('acme/app')));
afterAll(() => github.stop());

function open({ repositories = ['Acme/App'], variables = {}, consult, ...overrides } = {}) {
  const { run, evidence } = testRun(overrides);
  const instances = [{ name: 'default', variables: { ...github.env, ...variables } }];
  const session = createReader({ instances, policy: { repositories } }).open(run, consult);
  const call = (name, ...args) => session.functions[`github.${name}`](...args);
  return { call, evidence, triage: (params = {}) => session.runRecipe('issues.triage', params) };
}

describe('a program', () => {
  test('reads every page, tells pull requests apart, and learns of a cut', async () => {
    for (let index = 0; index < 250; index++) app.add(index % 5 === 0 ? { pull_request: {} } : {});
    const { call, evidence } = open();
    const all = await call('issues', ' ACME/app ', { limit: 200 });
    expect([all.issues.length, all.truncated, all.issues.some((issue) => issue.is_pull_request)]).toEqual([
      200,
      false,
      false,
    ]);
    expect((await call('issues', 'acme/app', { pull_requests: true })).issues).toHaveLength(50);
    expect(evidence().complete).toBe(true);

    expect(await call('issues', 'acme/app', { limit: 199 })).toMatchObject({ truncated: true });
    expect(evidence().complete).toBe(false);
  });

  test('filters by label and date, and reads comments', async () => {
    app.add({ labels: ['bug', 'good first issue'], daysOld: 30 });
    app.add({ labels: ['bug'] });
    for (let index = 0; index < 120; index++) app.comment(1, `comment ${index}`);
    const { call } = open();
    const numbers = async (options) => (await call('issues', 'acme/app', options)).issues.map(({ number }) => number);
    expect(await numbers({ labels: ['bug', 'good first issue'] })).toEqual([1]);
    expect(await numbers({ since: new Date(Date.now() - 3_600_000).toISOString() })).toEqual([2]);
    expect(await call('issue', 'acme/app', 1)).toMatchObject({ body: '', author: 'reporter', comments: 120 });
    expect((await call('comments', 'acme/app', 1)).comments).toHaveLength(120);
  });

  test.each([
    ['an unlisted repository', {}, ['issues', 'acme/secret'], 'call_forbidden'],
    ['any repository by default', { repositories: [] }, ['issues', 'acme/app'], 'call_forbidden'],
    ['a path', {}, ['issues', 'acme/app/../secret'], 'call_malformed'],
    ['an option that would be ignored', {}, ['issues', 'acme/app', { author: 'x' }], 'call_malformed'],
    ['without the grant', { sources: ['cloudflare'] }, ['issues', 'acme/app'], 'not_granted'],
    ['a change in a read', {}, ['closeIssue', 'acme/app', 1], 'change_refused'],
  ])('is refused %s, and GitHub hears nothing', async (_, options, [name, ...args], code) => {
    await expect(open(options).call(name, ...args)).rejects.toMatchObject({ code });
    expect(github.requests).toEqual([]);
  });

  const reset = String(Math.floor(Date.now() / 1000) + 3_600);
  test.each([
    [
      { status: 403, headers: { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset } },
      /rate limit.* (?:60|5\d) minutes/,
    ],
    [{ status: 429, headers: { 'retry-after': '120' } }, /rate limit.* 2 minutes/],
    [{ status: 403, message: 'You have exceeded a secondary rate limit' }, /rate limit.* 1 minute/],
    [{ status: 401, message: 'Bad credentials' }, /Bad credentials.*GITHUB_READ_TOKEN/],
    [{ status: 404 }, /nothing at \/repos\/acme\/app\/issues, or GITHUB_READ_TOKEN/],
    [{ status: 410, message: 'Issues are disabled for this repo' }, /Issues are disabled/],
    [{ status: 301, headers: { location: '/api/v3/repos/acme/secret/issues' } }, /has moved/],
    [{ status: 502 }, /unavailable \(502\)/],
    [{ status: 200 }, /reply that I do not know/],
    [{}, /unavailable \(no answer\)/],
  ])('is told what %j means, after one request', async (fault, message) => {
    github.fail({ method: 'GET', ...fault });
    await expect(open().call('issues', 'acme/app')).rejects.toThrow(message);
    expect(github.requests).toHaveLength(1);
  });
});

test('a draft calls nobody and holds nothing unseen, however often it is checked', () => {
  const draft = Draft.parse({
    title: ' cc\n@acme/oncall\u202e ',
    body: 'a\r\n@\u200bbob @@eve ops@example.com\u{e0041}',
  });
  expect(draft).toEqual({ title: 'cc ＠acme/oncall', body: 'a\n＠bob @＠eve ops@example.com' });
  expect(Draft.parse(draft)).toEqual(draft);
});

test('one token cannot both read and write', () => {
  const variables = { ...github.env, GITHUB_WRITE_TOKEN: github.env.GITHUB_READ_TOKEN };
  expect(() => createWriter({ instances: [{ name: 'default', variables }], policy: {} })).toThrow('is the same as');
});

describe('a triage', () => {
  test('with no model goes by title, labels and age, and says where to go on', async () => {
    app.add({ title: 'Rooms freeze', body: 'Often.', labels: ['bug'], daysOld: 400 });
    app.add({ labels: ['Duplicate'] });
    app.add({ body: 'Old.', daysOld: 200 });
    app.add({ pull_request: {} });
    for (let index = 0; index < 24; index++) app.add({ body: 'New.' });
    const { triage, evidence } = open();
    const { data } = await triage();

    expect(data.issues.slice(0, 4).map(({ number, suggestion }) => `${number} ${suggestion}`)).toEqual([
      '1 investigate',
      '2 close',
      '3 ask',
      '5 keep',
    ]);
    expect(data.issues[0].summary).toMatch(/Rooms freeze.*400 days ago.*bug/);
    expect(evidence().notices).toContain('For the other 2, say "triage acme/app after #26".');
    expect((await triage({ after: 26 })).data.issues.map(({ number }) => number)).toEqual([27, 28]);
  });

  test("shows a model only one person's issues at a time, and a bot's one by one", async () => {
    for (const author of ['a', 'b', 'a', 'ci[bot]', 'ci[bot]', ...Array(11).fill('c')])
      app.add({ author, body: 'Seen.<!-- unseen -->' });
    const shown = [];
    await open({ consult: async ({ data }) => void shown.push(data) }).triage();
    expect(shown.map((batch) => batch.length)).toEqual([2, 1, 1, 1, 10, 1]);
    expect(new Set(shown.flat().map(({ body }) => body))).toEqual(new Set(['Seen.']));
  });

  test('asks back when several repositories are listed', async () => {
    await expect(open({ repositories: ['acme/app', 'acme/web'] }).triage()).rejects.toMatchObject({
      failure: 'clarify',
    });
  });

  const matcher = createMatcher(catalogs);
  const recipeFor = (text) => matcher(text).recipe;

  test.each([
    ['triage acme/app', { repository: 'acme/app' }],
    ['Please triage the open issues in Acme/next.js.', { repository: 'acme/next.js' }],
    ['can you triage `acme/delete-me`?', { repository: 'acme/delete-me' }],
    ['triage https://github.com/acme/app/issues', { repository: 'acme/app' }],
    ['triage acme/app after #26', { repository: 'acme/app', after: 26 }],
    ['triage issues', {}],
    ['acme/app 이슈 트리아지', { repository: 'acme/app' }],
    ['acme/app의 열린 이슈 분류해줘', { repository: 'acme/app' }],
    ['acme/app 트리아지 좀 해주세요', { repository: 'acme/app' }],
    ['acme/app #26 이후 트리아지', { repository: 'acme/app', after: 26 }],
  ])('is what "%s" asks for', (text, params) => {
    expect(recipeFor(text)).toEqual({ name: 'issues.triage', params });
  });

  test.each([
    'triage the 5xx spike',
    'triage this',
    'please triage',
    'triage example.com/login',
    'triage acme/app bugs only',
    'triage acme/app and acme/web',
    'what is triage?',
  ])('is not what "%s" asks for', (text) => {
    expect(recipeFor(text)).toBeUndefined();
  });
});
