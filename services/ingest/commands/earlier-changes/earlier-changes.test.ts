import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createCommandMatcher } from '#libs/understanding';
import { allCommands, createCommands } from '../index.ts';

const request = (id, conversation = 'elsewhere', asker = 'key:bob') => ({
  id,
  asOf: '2027-01-04T10:00:00Z',
  asker: { id: asker, sources: ['*'] },
  origin: { surface: 'http' },
  conversation,
  input: { text: id },
  language: 'en',
  timezone: 'UTC',
});
const timed = (id, index, action, zone, en, ko) => ({
  request: request(id),
  step: { planId: id, index },
  source: 'cloudflare',
  action,
  zone,
  title: { en, ko },
  endsAt: '2027-01-04T11:30:00Z',
});
const block = (id, index, zone, en, ko = en) =>
  timed(id, index, 'waf:block', zone, `Block ${en} on ${zone}`, `${zone}에서 ${ko} 차단`);
const change = (id, conversation, asker, step) => ({
  request: request(id, conversation, asker),
  status: 'applied',
  cards: [{ id, kind: 'change', steps: [{ state: 'applied', zone: 'example.org', before: {}, ...step }] }],
});

const ACTIVE = [
  block('two', 0, 'example.com', '203.0.113.45'),
  block('two', 1, 'example.com', '203.0.113.46'),
  block('asn', 0, 'example.com', 'AS64500'),
  block('range', 0, 'example.net', '192.0.2.0/24'),
  block('china', 0, 'example.com', 'visitors from China (CN)', '중국 (CN) 방문자'),
  timed('uam', 0, 'zone:underAttack', 'example.com', 'Turn on Under Attack mode', '언더어택 모드 켜기'),
];
const SSL = { action: 'ssl:setMode', title: { en: 'Set the SSL mode of example.org', ko: 'SSL 모드 변경' } };
const MODE_OFF = { action: 'zone:developmentMode', title: { en: 'Turn off development mode', ko: '개발 모드 끄기' } };
const LIFTED = { action: 'waf:block', forMs: 60_000, before: null, title: { en: 'Block 198.51.100.9', ko: '차단' } };
const PAST = [
  change('ssl', 'here', 'key:ann', SSL),
  change('off', 'old', 'key:bob', MODE_OFF),
  change('lifted', 'old', 'key:ann', LIFTED),
];

function run(text, { conversation = 'here', active = ACTIVE, past = PAST, unread = 0, before = '' } = {}) {
  const context = {
    redis: { get: async () => null, set: async () => {} },
    results: { summary: async () => {}, read: async () => ({ request: request(before) }) },
    changeIndex: { list: async () => past },
    listActive: async () => ({ changes: active, unread }),
  };
  const asked = { ...request('now', conversation, 'key:ann'), input: { text } };
  return createCommands({ ...context, keeping: { read: () => undefined } }, catalogs)(
    asked,
    before ? [{ id: 'turn' }] : [],
  );
}

const brief = ({ to, id, steps, byMs }) =>
  [to, id, steps?.map(({ index }) => index).join(), byMs && `${byMs / 60_000}m`].filter(Boolean).join(' ');

async function outcome(text, options) {
  const result = await run(text, options);
  if (!result) return 'not a command';
  if (result.revisit) return brief(result.revisit);
  return result.offers ? `asks: ${result.offers.map(({ revisit }) => brief(revisit)).join('; ')}` : result.status;
}

test.each([
  ['방금 바꾼거 원복해줘 빨리', 'undo ssl'],
  ['oops wrong zone, take that back', 'undo ssl'],
  ['example.org SSL 모드 바꾼 거 원복 부탁', 'undo ssl'],
  ["unblock 203.0.113.46 on example.com, it's a customer", 'undo two 1'],
  ['203.0.113.45 is a customer, unblock them', 'undo two 0'],
  ['203.0.113.45랑 203.0.113.46 풀어주세요 오탐입니다', 'undo two 0,1'],
  ['lift the block on ASN 64500', 'undo asn 0'],
  ['attack stopped so we can turn under attack off', 'undo uam 0'],
  ['공격 끝났어 언더어택 꺼주세요. 감사합니다', 'undo uam 0'],
  ['no, put it back', 'undo ssl'],
  ['원래대로 돌려놔', 'undo ssl'],
  ['중국 차단 해제', 'undo china 0'],
  ['중국은 풀어주세요', 'undo china 0'],
  ['let China back in', 'undo china 0'],
  ['example.com 언더어택 꺼줘 이제 잠잠함', 'undo uam 0'],
  ['attack is over, UAM off', 'undo uam 0'],
  ['extend the AS64500 block by 2h', 'extend asn 0 120m'],
  ['keep under attack on for another hour', 'extend uam 0 60m'],
  ['언더어택 30분만 더', 'extend uam 0 30m'],
  ['언더어택 연장해줘', 'extend uam 0'],
  // Doubt is a question, never a card.
  ['unblock 203.0.113.45 tomorrow', 'asks: undo two 0'],
  ['unblock 203.0.113.45, 203.0.113.46 is the attacker', 'asks: undo two 0'],
  ['unblock 203.0.113.45 and 198.51.100.1', 'asks: undo two 0'],
  ['unblock everyone on example.net except our office', 'asks: undo range 0'],
  ['the curl block on example.net was a mistake, remove it', 'asks: undo range 0'],
  ['unblock 192.0.2.9', 'asks: undo range 0'],
  ['lift the block', 'asks: undo two 0; undo two 1; undo asn 0; undo range 0; undo china 0'],
  ['extend under attack until 5pm', 'clarify'],
  ['extend under attack to 2 hours', 'clarify'],
  ['extend under attack by 8 days', 'clarify'],
  ['unblock 203.0.113.4', 'refused'],
  ['unblock 198.51.100.9', 'refused'],
  ['extend dev mode', 'refused'],
  // Undoing the step that turned the mode off would turn it on.
  ['dev mode off', 'not a command'],
  ['example.org 언더어택 꺼줘', 'not a command'],
  ['30분 뒤에 언더어택 꺼줘', 'not a command'],
  ['under attack is off', 'not a command'],
  ['under attack off?', 'not a command'],
  ["don't unblock 203.0.113.45", 'not a command'],
  ['roll back the auth worker on example.com', 'not a command'],
  ['add a block on 203.0.113.45 for 2 hours', 'not a command'],
  ['any more blocks in the last 2 hours', 'not a command'],
  ['drop in blocks on example.com', 'not a command'],
  ['why did the block end', 'not a command'],
  ['롤백 이후 차단 건수', 'not a command'],
  ['remove example.com', 'not a command'],
  ['extend the certificate of example.com', 'not a command'],
])('%j: %s', async (text, expected) => expect(await outcome(text)).toBe(expected));

test('words that name nothing reach beyond the conversation only through a question', async () => {
  const fresh = { conversation: 'new', active: ACTIVE.slice(2, 3) };
  expect(await outcome('undo', fresh)).toBe('asks: undo ssl');
  expect(await outcome('1시간 연장해줘', fresh)).toBe('asks: extend asn 0 60m');
  expect(await outcome('add 4 hours', fresh)).toBe('not a command');
  expect(await outcome('add 4 hours', { ...fresh, before: 'time left on AS64500' })).toBe('extend asn 0 240m');
  expect(await outcome('unblock', { ...fresh, before: 'is AS64501 blocked?' })).toBe('asks: undo asn 0');
});

test('a bare undo takes back a change that was planned again', async () => {
  const again = change('again', 'here', 'key:bob', { ...SSL, retries: { planId: 'ssl', index: 0 } });
  expect(await outcome('undo', { past: [again, ...PAST] })).toBe('undo again');
});

test('the list tells none from unread', async () => {
  const { answer, data } = await run("what's active right now?");
  expect(answer.tables[0].rows[0].slice(0, 2)).toEqual(['Block 203.0.113.45 on example.com', '1 h 30 min']);
  expect(data.changes).toHaveLength(ACTIVE.length);
  expect((await run('언더어택 언제 끝나?')).data.changes).toMatchObject([{ requestId: 'uam', minutesLeft: 90 }]);

  const none = await run('지금 걸려있는 임시 차단 리스트 좀', { active: [] });
  const unread = await run('any active mitigations?', { active: [], unread: 2 });
  expect([none.answer.headline, none.evidence.complete]).toEqual([expect.stringContaining('no timed'), true]);
  expect([unread.answer.headline, unread.evidence.complete]).toEqual(['I cannot tell what is active.', false]);
});

test.each([
  ['unblock 203.0.113.45', true],
  ['dev mode off', true],
  ['extend it', true],
  ['delete the A record www.example.com', false],
  ['zones with HSTS off', false],
  ['when does the certificate expire', false],
])('the words of %j alone make it a command: %s', (text, isSure) => {
  const { command, values } = createCommandMatcher(allCommands(catalogs))(text);
  expect(!command.isTentative(values)).toBe(isSure);
});
