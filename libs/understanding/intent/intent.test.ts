import { expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher } from '../matcher.ts';
import { general } from '../phrasing/general.ts';
import { DOUBTS } from './doubts.ts';
import { BACKGROUND, IN_ENGLISH, IN_KOREAN, SUBJECTS } from './moods.ts';

// These rules decide what no change recipe reads.
const match = createMatcher(catalogs.map((catalog) => ({ ...catalog, changes: undefined })));

/** What the matcher makes of a rule's example when the rule cannot fit. */
function withoutRule(rule, never) {
  const whole = { ...rule };
  try {
    return match(Object.assign(rule, never).example);
  } finally {
    Object.assign(rule, whole);
  }
}

test.each(Object.entries(DOUBTS))('only the doubt %j keeps its example from being a read', (_, rule) => {
  expect(match(rule.example).intent).toBe('unsure');
  expect(withoutRule(rule, { when: [() => false] }).intent).toBe('read');
});

test.each([IN_KOREAN, IN_ENGLISH, SUBJECTS, BACKGROUND].flatMap((rules) => Object.entries(rules)))(
  'the rule %j decides its example',
  (_, rule) => {
    const { intent } = match(rule.example);
    expect(['write', 'forbidden'].includes(intent)).toBe(rule.mood === 'order');
    expect(withoutRule(rule, { when: [() => false] }).intent).not.toBe(intent);
  },
);

test.each([general, ...catalogs.map(({ phrasing }) => phrasing)].flatMap(({ changes }) => changes))(
  'a change rule decides $example',
  (rule) => {
    const verdict = ({ action, suggests, refusal }) => ({ action, suggests, refusal });
    expect(verdict(match(rule.example))).toEqual(verdict(rule));
    expect(verdict(withoutRule(rule, { needs: 'nothing' }))).not.toEqual(verdict(rule));
  },
);

// No vocabulary has these verbs, so only the place where they stand can give them away.
const ENGLISH_VERBS = ['zorp', 'frobnicate', 'quash'];
const KOREAN_VERBS = ['뿌숴', '갈아엎어', '리셋해'];

test.each([
  'VERB the top 5 records on example.com',
  'VERB failed outbox events',
  'can you VERB the busiest paths on example.com?',
  'list the buckets and VERB',
  'list the buckets, then VERB the empty ones',
  'example.com is slow, VERB it',
  'on example.com VERB all blocked IPs',
  'what is the ssl mode of example.com? VERB it',
  'tell cloudflare to VERB example.com',
])('"%s" is no read, whatever the verb', (frame) => {
  for (const verb of ENGLISH_VERBS) expect(match(frame.replace('VERB', verb)).intent, verb).toBe('unsure');
});

test.each([
  'example.com 상위 IP 5개 VERB',
  'example.com 레코드 목록 VERB 줘',
  'example.com 레코드 목록 VERB 봐',
  'example.com 레코드 확인하고 VERB',
  'example.com 레코드 뭐 있어? 전부 VERB 주실 수 있나요?',
  '컨슈머 밀렸네요 VERB 주세요',
])('"%s" is no read, whatever the verb', (frame) => {
  for (const verb of KOREAN_VERBS) expect(match(frame.replace('VERB', verb)).intent, verb).toBe('unsure');
});

test.each([
  ['a noun as a verb', 'route all traffic for example.com through the backup origin'],
  ['a noun as a verb', 'example.com 캐싱해줘'],
  ['an order before the question', 'example.com 오래된 레코드 치우고 남은 거 보여줘'],
  ['an order before the question', 'example.com 캐시 퍼지 후 절감률 알려줘'],
  ['an assignment', 'www.example.com -> 192.0.2.9'],
  ['an assignment', 'example.com strict 어때?'],
  ['a correction', "example.com MX is wrong, it's mx2.example.net"],
  ['a correction', 'example.com MX 틀렸어요 mx2.example.net 맞아요'],
  ['a correction', 'example.com MX는 mail.example.com이 맞아요'],
  ['a thing wanted', 'public access for the assets bucket'],
  ['an outcome', 'Could you have the top five IPs on example.com blocked?'],
  ['a verb in English', 'example.com 에러 많은 경로 mute'],
  ['an announcement', 'example.com 에러 많은데 캐시 비웁니다'],
  ['a wish', 'we want 5xx pages cached on example.com'],
  ['a wish', 'example.com 캐시 비었으면 합니다'],
  ["someone else's wish", 'marketing asked for a CNAME on example.com'],
])('%s is no read: "%s"', (_, text) => {
  expect(match(text).intent).not.toBe('read');
});

test.each([
  ['For a compliance ticket, list the example.com records', 'dns.list'],
  ['발표 준비하려고 하는데 example.com 레코드 보여주세요', 'dns.list'],
  ['For a Brazilian partner, top paths on example.com', undefined],
  ['일본만 챙기려고 하는데 example.com 인기 경로 보여주세요', undefined],
  ['모바일 점검 중인데 example.com 트래픽 보여주세요', undefined],
])('a reason for asking is passed over only when it narrows nothing: "%s"', (text, name) => {
  expect(match(text).recipe?.name).toBe(name);
});
