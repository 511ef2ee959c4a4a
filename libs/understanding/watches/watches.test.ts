import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { WatchRule } from '#libs/messages';
import { catalogs } from '#libs/sources';
import { createMatcher } from '../matcher.ts';
import { createWatchReader, instantOf, saySchedule, scheduleOf } from './index.ts';

const reader = createWatchReader(createMatcher(catalogs), catalogs);
const clock = { asOf: '2027-01-06T01:30:00Z', timezone: 'Asia/Seoul' };
const NINE = { cron: '0 9 * * *', timezone: clock.timezone };
const after = (nearness, form?) => ({ nearness, previous: () => form && { params: {}, form } });

test.each([
  [
    'ping me if 5xx on api.example.com goes over 2% for 5 min',
    { show: ['errorRate'] },
    { op: 'over', value: 2, forMs: 300_000 },
  ],
  [
    'shop.example.com 524 분당 100건 넘으면 나 멘션해줘',
    { where: [{ values: ['524'] }] },
    { value: 100, perMs: 60_000 },
  ],
  ['dm me when user-uploads passes 5 TB', { of: 'storage', show: ['size'] }, { value: 5e12 }],
  ['example.com 캐시 히트율 80% 밑으로 떨어지면 알려줘', { show: ['hitRatio'] }, { op: 'under', value: 80 }],
  ['tell me if the MX of example.com changes', { of: 'records', where: [{ values: ['MX'] }] }, { kind: 'change' }],
  ['example.org 언더어택 꺼지면 알려줘', { where: [{ field: 'underAttack', values: ['off'] }] }, { only: 'added' }],
  ['매일 아침 전체 존 점검, 새로 생긴 것만', { of: 'review' }, { kind: 'change', only: 'added' }],
  ['watch example.com', { of: 'firstLook', scope: ['example.com'] }, { kind: 'anomaly' }],
  ['example.com 지켜봐줘', { of: 'firstLook', scope: ['example.com'] }, { kind: 'anomaly' }],
  ['post 404s on daily.example.com/every-monday every day', { scope: ['daily.example.com'] }, { kind: 'report' }],
  ['let me know if 203.0.113.9 shows up again', { where: [{ field: 'ip' }] }, { op: 'over', value: 0 }],
  ['example.com 522 뜨기 시작하면 바로 콜', { where: [{ values: ['522'] }] }, { op: 'over', value: 0 }],
  ['ping me if /v2 on example.com gets under 50 calls a day', { where: [{ op: 'startsWith' }] }, { op: 'under' }],
  ['503s over 50/min on example.com, post in #ops', { where: [{ values: ['503'] }] }, { value: 50 }],
  ['example.com WAF 차단 5분에 300건 넘으면 알림', { of: 'firewall' }, { value: 300, perMs: 300_000 }],
  ['heads up when someone purges example.com', { of: 'changes' }, { only: 'added' }],
  ['warn me a month before any domain expires', { of: 'registrations' }, { only: 'added' }],
  ['example.com 트래픽 절반으로 떨어지면 알려줘', { show: ['requests'] }, { kind: 'anomaly' }],
  ['if a pages build fails tell #web', { of: 'deployments' }, { only: 'added' }],
  ['watch the lab tunnel and tell me if it drops', { where: [{}, { values: ['down'] }] }, { only: 'added' }],
  ['매주 목요일 example.com 404 상위 10개', { top: 10 }, { kind: 'report' }],
  ['monthly list of paused zones', { of: 'zones' }, { kind: 'report' }],
  ['friday evening: top 5 zones by requests, week over week', { top: 5 }, { kind: 'report' }],
])('%j is a watch', (text, form, rule) => expect(reader.read(text)).toMatchObject({ read: { form }, rule }));

test.each([
  ['every Monday 9am', '0 9 * * 1'],
  ['weekdays at 8:30', '30 8 * * 1,2,3,4,5'],
  ['daily at 9am and 5pm', '0 9,17 * * *'],
  ['every night at 12', '0 0 * * *'],
  ['on the last day of each month', '0 9 L * *'],
  ['매주 월, 목 저녁 6시 반에', '30 18 * * 1,4'],
  ['매일 오전 9시 오후 6시', '0 9,18 * * *'],
  ['매달 1일에', '0 9 1 * *'],
])('%j is %s', (words, cron) => {
  const { timing } = reader.read(`${words} ${/[가-힣]/.test(words) ? '이거 보내줘' : 'send this'}`);
  expect(scheduleOf(timing, NINE, clock)).toEqual({ cron, timezone: clock.timezone });
});

test.each([
  'tell me if DNSSEC is on for example.com',
  'tell me when the certificate of example.com expires',
  'tell me if the MX of example.com changed',
  'example.com 5xx 있으면 알려줘',
  'requests on example.com every 5 minutes',
  'okhttp traffic to api.example.com, daily, since the 3rd',
  'why does example.com get 5xx every night at 3am?',
  'purge https://example.com/a.js every night',
  'if example.com gets attacked, turn on under attack mode and tell me',
  'send me requests for example.com yesterday, hourly',
  'run the monthly report',
  'can I get a monthly report for example.com',
  '5xx on example.com every monday, any idea',
  'weekly requests for example.com',
  'every monday traffic drops on example.com',
  'sunday night: 5xx on example.com',
  'why did it not alert me when the pool went down?',
  'stop',
  'remove it',
])('%j is not about a watch', (text) => expect(reader.read(text)).toBeUndefined());

test.each([
  ['remind me tomorrow to lift the block', 'reminder'],
  ['매주 금요일에 보안 이슈 중요한것만 추려서 보내줘', 'judgement'],
  ['ping me if 5xx on example.com goes over 2% unless it is a weekend', 'condition'],
  ['ping me if the p95 of example.com goes over 2', 'condition'],
  ['send me the mood of the team every morning', 'question'],
  ['page oncall if a pool goes unhealthy', 'addressee'],
  ['text me when the database is down', 'addressee'],
  ['example.com 요청 평소 5배 되면 알려줘', 'condition'],
  ['alert me if someone logs in to admin.example.com', 'condition'],
  ['tell me when anything odd happens on the shop', 'condition'],
  ['notify on "timeout" in the worker logs', 'condition'],
  ['example.com 트래픽 격주로 보내줘', 'question'],
])('%j makes no watch', (text, why) => expect(reader.read(text)).toEqual({ kind: 'unkept', why }));

test.each(['감시 목록', '알림 리스트 보여줘', '내 감시 목록'])('%j lists the watches', (text) =>
  expect(reader.read(text)).toEqual({ kind: 'list' }),
);

test('a follow-up edits only what it names, and a question edits nothing', () => {
  const edit = (text) => reader.read(text, after('last', { of: 'traffic' }));
  const schedule = scheduleOf(edit('8:30 London time, weekdays').changes.timing, NINE, clock);
  expect(saySchedule(schedule, 'UTC').en).toBe('on weekdays at 08:30 (Europe/London)');
  expect(scheduleOf(edit('9시 말고 10시로').changes.timing, schedule, clock)).toEqual({
    ...schedule,
    cron: '0 10 * * 1,2,3,4,5',
  });
  expect(edit('move my traffic report to 8').changes).toMatchObject({ timing: { times: [{ hour: 8 }] } });
  expect(reader.editForm('add example.org', { of: 'traffic', scope: ['example.com'] })?.scope).toEqual([
    'example.com',
    'example.org',
  ]);
  expect(instantOf(edit('snooze it until Friday').until, clock, 'start')).toBe('2027-01-07T15:00:00Z');
  for (const text of [
    'what about yesterday?',
    'by country',
    'add a TXT record to example.com',
    'on Monday?',
    'last 5 minutes',
  ])
    expect(edit(text), text).toBeUndefined();
});

test('any mix of a watch’s words is read without an error, and as a valid rule or none', async () => {
  const words =
    `ping me|tell me|post|watch|if|when|every|day|monday|at|9|25:99|0|until|for|5 min|goes over|under|2%|1e9|changes|it|
    example.com|5xx|#ops|w1|stop|make it|"|\uE000|,|매일|99시|넘으면|바뀌면|알려줘|까지|마다`.split(/\|\s*/);
  const mixes = await fc.sample(fc.array(fc.constantFrom(...words), { maxLength: 7 }), { seed: 18, numRuns: 60 });
  const rules = mixes
    .map((parts) => parts.join(' '))
    .flatMap((text) => [text, `ping me if ${text} goes over 5`])
    .map((text) => reader.read(text, after('last', { of: 'traffic' })))
    .flatMap((message) => (message?.kind === 'create' ? message.rule : []));
  expect(rules.length).toBeGreaterThan(0);
  expect(rules.filter((rule) => !WatchRule.safeParse(rule).success)).toEqual([]);
});
