import { countTokens } from 'gpt-tokenizer';
import { describe, expect, test } from 'vitest';
import { Policy } from '#libs/config';
import { MAX_TEXT_CHARS } from '#libs/messages';
import { createTokenizer } from '#libs/privacy';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { createMatcher, previousTurn } from '#libs/understanding';
import { requestOf } from '#test/requests';
import { applyRules } from './by-rules.ts';
import { formCallFor } from './form-call.ts';

const policy = Policy.parse({});
const matcher = createMatcher(catalogs);
const subjects = subjectsOf(catalogs);
const examples = subjects.flatMap((subject) => subject.examples.flatMap(({ en, ko }) => [en, ko]));

function ask(text, { last, sources = ['*'] } = {}) {
  const request = requestOf('q', { input: { text }, asOf: '2027-01-04T20:00:00Z', timezone: 'Asia/Seoul' });
  request.asker.sources = sources;
  const history = last ? [{ id: 'p', text: 'an earlier question', sources: [], ...last }] : [];
  const { classified, needsModel } = applyRules(matcher, { request, history });
  const call = formCallFor(classified, previousTurn(classified, matcher, catalogs));
  const tokenizer = createTokenizer(Buffer.alloc(32), 'q');
  const { system, user } = call.prompt(policy, tokenizer);
  const reply = (json) => call.read(JSON.stringify(json), tokenizer);
  return {
    needsModel,
    ruled: classified.form,
    system,
    user,
    reply,
    fill: (form) => reply({ intent: 'read', form, unplaced: [] }),
    tokens: () => countTokens(system) + countTokens(tokenizer.tokenize(user)),
  };
}

const is = (field, ...values) => ({ field, op: 'is', values });
const not = (field, ...values) => ({ ...is(field, ...values), not: true });
const traffic = (parts) => ({ of: 'traffic', scope: ['example.com'], ...parts });

describe('the prompt', () => {
  test('describes the subjects that the message touches, and only names the others', () => {
    const { system, user } = ask('해외 손님들 어제 example.com 트래픽 얼마나 썼나');
    expect(system).toMatch(/^traffic: dataset$/m);
    expect(system).toContain('해외: {"where":[{"field":"country","values":["KR"],"not":true}]}');
    expect(system).toMatch(/form is null: .*tunnels/);
    expect(system).not.toMatch(/^tunnels/m);
    expect(JSON.parse(user)).toMatchObject({ now: 'Tuesday 2027-01-05 05:00 (Asia/Seoul)', periods: ['yesterday'] });
  });

  test('holds the last form for a follow-up, with its address as a token', () => {
    const { system, user } = ask('and the handhelds?', {
      last: { form: traffic({ where: [is('ip', '203.0.113.7')] }) },
    });
    expect(system).toMatch(/^traffic: dataset$/m);
    expect(JSON.parse(user).lastForm).toEqual(traffic({ where: [is('ip', expect.stringMatching(/^\[IP_/))] }));
  });

  test('has nothing of a source that the asker is not granted, and takes no form of it', () => {
    const asked = ask('traffic from handhelds', { sources: ['sql'], last: { form: traffic() } });
    expect(asked.system + asked.user).not.toMatch(/dataset|example\.com/);
    expect(asked.fill({ of: 'traffic' }).form).toBeUndefined();
  });

  const wide = traffic({ scope: Array.from({ length: 2000 }, (_, at) => `zone${at}.example`) });
  const fill = (piece, length) => piece.repeat(length).slice(0, length);
  test.each([
    ['every subject', subjects.map(({ en }) => en.split(',')[0]).join(' ')],
    [
      'every country',
      Object.values(subjects[0].fields.country.values)
        .map(({ ko }) => ko.split(',')[0])
        .join(' ')
        .slice(0, 250),
    ],
    ...[200, 500, MAX_TEXT_CHARS].flatMap((length) =>
      ['뷁쀍', '1.2.3.4 ', '\u0001"', '🧬', 'q7Z'].map((piece) => [
        `${length} characters of ${JSON.stringify(piece)}`,
        fill(`traffic ${fill(piece, length)}`, length),
      ]),
    ),
  ])('is at most 2,000 tokens with %s', (_, text) => {
    for (const last of [undefined, { text }]) expect(ask(text, { last }).tokens()).toBeLessThanOrEqual(2000);
  });

  test('is at most 2,000 tokens after a form of 2,000 zones', () => {
    expect(ask('and the handhelds?', { last: { form: wide } }).tokens()).toBeLessThanOrEqual(2000);
  });

  test('keeps both ends of a message that is too long', () => {
    expect(ask(`look at this ${'log line '.repeat(800)} and add the record`).user).toMatch(
      /look at this.* … .*add the record/,
    );
  });
});

test.each([
  ['how much traffic did handhelds bring to example.com?', true],
  ['frobnicate the wibble', true],
  ['why did traffic on example.net double overnight?', false],
  ['example.net 캐시 적중률이 왜 낮아?', false],
  ['how many orders in the last hour?', false],
  ['DB에서 오래 걸리는 쿼리 있어?', false],
  ['404s on api.example.com', false],
])('"%s" takes the call: %s', (text, needsModel) => {
  expect(ask(text).needsModel).toBe(needsModel);
});

test("the rules' own form for each example passes, in a prompt that describes its subject within the limit", () => {
  const read = examples.map((text) => ({ text, ...ask(text) })).filter(({ ruled }) => ruled);
  expect(read.length).toBeGreaterThan(examples.length / 2);
  const faults = read.filter(
    ({ ruled, fill, system, tokens }) => !fill(ruled).form || !system.includes(`\n${ruled.of}`) || tokens() > 2000,
  );
  expect(faults.map(({ text, fill, ruled }) => [text, fill(ruled).rejection])).toEqual([]);
});

const NOT_KOREA = traffic({
  where: [is('status', '404'), is('path', '/login'), not('country', 'KR')],
  window: 'yesterday',
});
const [status, path, country] = NOT_KOREA.where;

describe.each([
  'gimme the lowdown on 404s at /login on example.com yesterday, not from Korea',
  'example.com 어제 /login 404 한국 빼고 좀 훑어줘',
])('for "%s"', (text) => {
  const { fill } = ask(text);

  test.each([
    ['as it is meant', {}],
    ['with the date for the day', { window: '2027-01-04' }],
    ['with blanks', { by: [], top: null, count: false }],
    ['with the status as a number', { where: [is('status', 404), path, country] }],
  ])('a form passes %s', (_, change) => {
    expect(fill({ ...NOT_KOREA, ...change }).form).toMatchObject({ where: NOT_KOREA.where });
  });

  test.each([
    ['an unknown field', { by: ['colour'] }, 'invalid'],
    ['an unknown part', { limit: 5 }, 'invalid'],
    ['an invented host', { scope: ['example.com', 'example.org'] }, 'invented'],
    ['an invented subdomain', { scope: ['www.example.com'] }, 'invented'],
    ['an altered path', { where: [status, is('path', '/Login'), country] }, 'invented'],
    ['an invented status', { where: [is('status', '404', '410'), path, country] }, 'invented'],
    ['an invented address', { where: [...NOT_KOREA.where, is('ip', '192.0.2.1')] }, 'invented'],
    ['an invented limit', { by: ['path'], top: 10 }, 'invented'],
    ['an altered period', { window: 'last 24 hours' }, 'invented'],
    ["yesterday's date in UTC", { window: '2027-01-03' }, 'invented'],
    ['an invented comparison', { compare: 'the period before' }, 'invented'],
    ['a dropped period', { window: undefined }, 'left_out'],
    ['a dropped scope', { scope: 'all' }, 'left_out'],
    ['a dropped status', { where: [path, country] }, 'left_out'],
    ['a dropped path', { where: [status, country] }, 'left_out'],
    ['a dropped country', { where: [status, path] }, 'left_out'],
    ['a dropped negation', { where: [status, path, is('country', 'KR')] }, 'left_out'],
    ['a negation too many', { where: [not('status', '404'), path, country] }, 'left_out'],
    ['a literal in the wrong field', { where: [status, is('userAgent', '/login'), country] }, 'left_out'],
  ])('a form with %s is rejected', (_, change, reason) => {
    expect(fill({ ...NOT_KOREA, ...change })).toEqual({
      intent: 'read',
      topics: expect.any(Array),
      rejection: { reason, detail: expect.any(String) },
    });
  });
});

const over = (op, value) => ({ by: ['ip'], having: [{ field: 'requests', op, values: [value] }] });
const lacking = { by: ['zone'], having: [is('count', 0)] };
const ttl = (value) => ({ of: 'records', where: [{ field: 'ttl', op: 'under', values: [value] }] });

test.each([
  ['IPs with over 1,000 requests on example.com', traffic(over('over', 1000)), traffic(over('under', 1000))],
  ['IPs with over 1,000 requests on example.com', traffic(over('over', 1000)), traffic({ by: ['ip'] })],
  ['records with a TTL under 5 minutes', ttl(300), ttl(5)],
  [
    'zones with HSTS not enabled',
    { of: 'zones', where: [is('hsts', 'off')] },
    { of: 'zones', where: [is('hsts', 'on')] },
  ],
  ['HSTS 켜진 존', { of: 'zones', where: [is('hsts', 'on')] }, { of: 'zones', where: [is('hsts', 'off')] }],
  [
    'zones with no MX record',
    { of: 'records', where: [is('type', 'MX')], ...lacking },
    { of: 'records', where: [is('type', 'MX')] },
  ],
  [
    'example.com traffic except Korea or Japan',
    traffic({ where: [not('country', 'KR', 'JP')] }),
    traffic({ where: [not('country', 'KR'), is('country', 'JP')] }),
  ],
  ['example.com traffic by country', traffic({ by: ['country'] }), traffic()],
  ['example.com traffic', traffic(), traffic({ where: [is('country', 'KR')] })],
  ['example.com 비용 지난주 트래픽', traffic({ window: 'last week' }), traffic()],
  ['example.com bandwidth', traffic({ show: ['bytes'] }), traffic()],
  ['api.example.com traffic', traffic({ scope: ['api.example.com'] }), traffic()],
  [
    'least requested paths on example.com',
    traffic({ by: ['path'], order: { direction: 'asc' } }),
    traffic({ by: ['path'] }),
  ],
  [
    'example.com traffic today vs yesterday',
    traffic({ window: 'today', compare: 'yesterday' }),
    traffic({ window: 'today' }),
  ],
  [
    'example.com traffic from handhelds',
    traffic({ where: [is('device', 'mobile')] }),
    traffic({ where: [is('userAgent', 'iPhone')] }),
  ],
])('"%s" takes its form, and not one that asks something else (%#)', (text, right, wrong) => {
  const { fill } = ask(text);
  expect(fill(right)).toMatchObject({ form: right });
  expect(fill(wrong)).toHaveProperty('rejection');
});

test('a form cannot pass over a word that picks the zones', () => {
  const form = { of: 'records', where: [is('type', 'MX')], ...lacking };
  expect(ask('paid zones with no MX record').fill(form).rejection).toEqual({ reason: 'left_out', detail: 'paid' });
});

test('a follow-up keeps what it does not mention', () => {
  const { fill } = ask('and the handhelds?', { last: { form: NOT_KOREA } });
  const edited = { ...NOT_KOREA, where: [...NOT_KOREA.where, is('device', 'mobile')] };
  expect(fill(edited).form).toEqual(edited);
  const turned = [status, path, is('country', 'KR'), is('device', 'mobile')];
  for (const change of [
    { scope: undefined },
    { window: undefined },
    { where: edited.where.slice(1) },
    { where: turned },
  ])
    expect(fill({ ...edited, ...change }).rejection.reason).toBe('forgotten');
});

test('a fragment gets no form after a question that a program answered', () => {
  const { fill } = ask('only Korea', { last: { text: 'how many orders failed today?' } });
  expect(fill({ of: 'traffic', where: [is('country', 'KR')] }).form).toBeUndefined();
});

test('a token in the reply is turned back, and one that was never issued is invented', () => {
  const { user, fill } = ask('gimme the lowdown on traffic from 203.0.113.0/24 on example.com');
  const [token] = /\[IP_\w+\]\S*/.exec(user);
  expect(user).not.toContain('203.0.113');
  expect(fill(traffic({ where: [is('ip', token)] })).form.where).toEqual([is('ip', '203.0.113.0/24')]);
  expect(fill(traffic({ where: [is('ip', '[IP_0123456789ab]')] })).rejection.reason).toBe('invented');
});

test.each([[['handhelds']], [undefined], ['none']])('a form whose unplaced words are %j is rejected', (unplaced) => {
  const verdict = ask('example.com traffic from handhelds').reply({ intent: 'read', form: traffic(), unplaced });
  expect(verdict.rejection.reason).toBe('unplaced');
});

test('a form comes only with a read, and a read never becomes a change', () => {
  const reply = { intent: 'write', form: traffic(), unplaced: [] };
  expect(ask('frobnicate example.com traffic').reply(reply)).toEqual({ intent: 'write', topics: expect.any(Array) });
  expect(ask('how much traffic did handhelds bring to example.com?').reply(reply)).toEqual({
    intent: 'read',
    topics: expect.any(Array),
  });
});

const zone = (parts) => ({ of: 'zones', scope: ['example.org'], ...parts });
const errors = (parts) => traffic({ where: [is('status', '522')], ...parts });

describe('a reason that the model quotes', () => {
  const fill = (text, form, reason) => ask(text).reply({ intent: 'read', form, reasons: [reason], unplaced: [] });

  test.each([
    [
      'new here, sorry if basic: which ssl mode does example.org use?',
      'new here, sorry if basic',
      zone({ show: ['sslMode'] }),
    ],
    [
      'customers report 526, remind me of the ssl mode of example.org',
      'customers report 526',
      zone({ show: ['sslMode'] }),
    ],
    [
      'got one page for 522s around 3am, count for example.com 02:45-03:15?',
      'got one page for 522s around 3am',
      errors({ window: '02:45 to 03:15' }),
    ],
    ['partner can not reach example.com. gimme the lowdown on 522s', 'partner can not reach example.com', errors()],
  ])('is passed over in "%s"', (text, reason, form) => {
    expect(ask(text).fill(form)).toHaveProperty('rejection');
    expect(fill(text, form, reason)).toMatchObject({ form });
  });

  test.each([
    ['a status', 'got one page for 522s', ', count for example.com?'],
    ['a period', 'got one page around 3am', ', traffic for example.com?'],
    ['a period that is not told', 'ever since the big Korea launch', ', traffic for example.com?'],
    ['a path', 'folks grumble about /login', ', traffic for example.com?'],
    ['a name', 'folks grumble about "curl"', ', traffic for example.com?'],
    ['a limit', 'the boss fancies only Korea', ', traffic for example.com?'],
    ['an exclusion', '한국은 빼고 궁금한데', ' example.com 트래픽'],
    ['a country', 'our folks in Korea are grumbling', ', traffic for example.com?'],
    ['a condition alone', 'Korean folks', ', traffic for example.com?'],
    ['a grouping alone', 'country breakdown', ', traffic for example.com?'],
    ['part of a clause', 'pesky little Korean', ' traffic for example.com?'],
  ])('cannot hide %s', (_, reason, rest) => {
    expect(fill(reason + rest, traffic(), reason).rejection.reason).toBe('left_out');
  });

  test('must be in the message', () => {
    expect(fill('example.com traffic from Korea', traffic(), 'I am in Korea today').rejection.reason).toBe('left_out');
  });
});

const records = (name) => ({ of: 'records', where: [is('name', name)] });
const routes = (pattern) => ({ of: 'workerRoutes', where: [is('pattern', pattern)] });
const deleted = (kind) => ({ of: 'changes', where: [is('kind', kind), is('action', 'delete')] });
const pool = (shown) => ({ of: 'pools', where: [is('name', 'api-pool')], show: [shown] });
const expiring = (period) => ({ of: 'certificates', where: [{ field: 'expires', op: 'within', values: [period] }] });
const since = (moment) => traffic({ window: `since ${moment}` });

test.each([
  ['example.com traffic since we moved the blog (friday)', since('Friday'), since('Thursday')],
  ['newsletter went out at 10. any hits on example.com yet?', since('10:00'), since('11:00')],
  ['gimme the lowdown on example.com traffic on friday', traffic({ window: 'Friday' }), since('Friday')],
  ['곧 만료되는 인증서 싹 긁어다 줘', expiring('next 30 days'), expiring('next 7 days')],
  ['what worker is bound to example.com/api/*', routes('example.com/api/*'), routes('example.com/app/*')],
  [
    'lowdown on hits to example.com/api',
    traffic({ where: [is('path', '/api')] }),
    traffic({ where: [is('path', 'example.com/api')] }),
  ],
  ['the DMARC record of news.example.com, verbatim', records('_dmarc.news.example.com'), records('_dmarc.example.com')],
  ['the record of news.example.com, verbatim', records('news.example.com'), records('_dmarc.news.example.com')],
  ['zones deleted', deleted('zone'), deleted('bucket')],
  ['LB api-pool 오리진별 weight 확인좀', pool('weights'), pool('monitor')],
  ['관리하는 도메인 전체 목록', { of: 'zones' }, { of: 'zones', where: [not('zone', 'example.com')] }],
  ['연결 방식 전체인 도메인', { of: 'zones', where: [is('setup', 'full')] }, { of: 'zones', by: ['setup'] }],
  [
    'traffic not from handhelds on example.com',
    traffic({ where: [not('device', 'mobile')] }),
    traffic({ where: [is('device', 'mobile')] }),
  ],
])('"%s" takes what its words imply, and no more', (text, right, wrong) => {
  const { fill } = ask(text);
  expect(fill(right)).toMatchObject({ form: right });
  expect(fill(wrong)).toHaveProperty('rejection');
});

test.each([
  ['5xx rate of 502s on example.com', traffic({ show: ['errorRate'], where: [is('status', '502')] })],
  ['paths with no requests on example.com', traffic({ by: ['path'], having: [is('requests', 0)] })],
  ['example.com 404 and 410', traffic({ where: [is('status', '404'), is('status', '410')] })],
])('"%s" takes no form whose answer is the same whatever happened', (text, form) => {
  expect(ask(text).fill(form).rejection.reason).toBe('invalid');
});

test('a count of zones leaves out those with no events', () => {
  const form = { of: 'traffic', where: [is('status', '522')], by: ['zone'], count: true };
  expect(ask('how many zones coughed up 522s').fill(form).form.having).toEqual([
    { field: 'requests', op: 'over', values: [0] },
  ]);
});

test.each([
  ['pages autumn-landing에 연결된 커스텀도메인 뭐예요', 'pages'],
  ['customers report 526, remind me what ssl mode shop.example.com is on', 'zones'],
  ['example.net http로 들어오면 https로 강제로 넘기게 돼있나요', 'zones'],
  ['auth-edge exceptions since 11:20', 'workerRequests'],
])('the prompt for "%s" describes %s', (text, subject) => {
  expect(ask(text).system).toMatch(new RegExp(`^${subject}\\b.*: (list|dataset)`, 'm'));
});
