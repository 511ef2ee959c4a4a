import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { MAX_TEXT_CHARS } from '#libs/messages';
import { catalogs } from '#libs/sources';
import { createMatcher } from './matcher.ts';

const match = createMatcher(catalogs);
const examples = catalogs.flatMap(({ recipes }) =>
  recipes.flatMap(({ name, example }) => Object.values(example).map((text) => [text, name])),
);
// A quotation is free text, which reaches the recipe as it is typed.
const unquoted = examples.filter(([text]) => !text.includes('"'));
const zone = 'example.com';

describe('recipes', () => {
  test.each(examples)('the example "%s" fires %s', (text, name) => {
    expect(match(text).recipe?.name).toBe(name);
  });

  test.each([
    ['example.com 최근 6시간 캐시 절감율은?', 'cache.savings', { zone, hours: 6 }],
    ['rank zones by transfer', 'traffic.top_zones', { by: 'bytes' }],
    ['rank every zone by data transfer, last 24h', 'traffic.top_zones', { by: 'bytes', hours: 24 }],
    ['top 5 zones by requests', 'traffic.top_zones', { by: 'requests', top: 5 }],
    ['which records point at 203.0.113.7?', 'dns.pointing_at', { content: '203.0.113.7' }],
    ['which AAAA records point to 2001:DB8::25', 'dns.pointing_at', { content: '2001:db8::25', type: 'AAAA' }],
    ['certificates expiring in 30 days', 'ssl.expiring', { hours: 720 }],
    ['ssl mode of all zones', 'ssl.mode', { zones: 'all' }],
    ['모든 존의 SSL 모드', 'ssl.mode', { zones: 'all' }],
    ['<http://example.com|example.com>의 MX 레코드 좀', 'dns.list', { zone, type: 'MX' }],
    ['example.com txt records', 'dns.list', { zone, type: 'TXT' }],
    ['last 15 audit entries', 'audit.recent', { top: 15 }],
    ['example.com requests, last 5 minutes', 'traffic.total', { zone, hours: 5 / 60 }],
    ['example.com requests, last .5 hours', 'traffic.total', { zone, hours: 0.5 }],
    ['top paths example.com 1,440분', 'traffic.top_paths', { zone, hours: 24 }],
    ['top paths on example.com, past twenty-four hours', 'traffic.top_paths', { zone, hours: 24 }],
    ['example.com 최근 열두 시간 트래픽', 'traffic.total', { zone, hours: 12 }],
    ['example.com 레코드 볼 수 있을까요?', 'dns.list', { zone }],
    ['A list of DNS records for example.com', 'dns.list', { zone }],
    ['shop.example.co.kr 레코드', 'dns.lookup', { zone: 'example.co.kr', name: 'shop.example.co.kr' }],
    ['traffic for shop.example', 'traffic.total', { zone: 'shop.example' }],
    ['예시.한국의 트래픽', 'traffic.total', { zone: '예시.한국' }],
    ['traffic for xn--mnchen-3ya.de', 'traffic.total', { zone: 'xn--mnchen-3ya.de' }],
  ])('"%s"', (text, name, params) => {
    expect(match(text)).toMatchObject({ intent: 'read' });
    expect(match(text).recipe).toEqual({ name, params });
  });

  test.each([
    ['upper case', (text) => text.toUpperCase()],
    ['decomposed Hangul', (text) => text.normalize('NFD')],
    ['full width', (text) => text.replace(/[!-~]/g, (c) => String.fromCharCode(c.charCodeAt(0) + 0xfee0))],
    ['odd spaces', (text) => ` ${text.replaceAll(' ', '\u00a0 \u200b')}\r\n`],
    ['no spaces in Korean', (text) => text.replace(/ (?=[가-힣])|(?<=[가-힣]) /g, '')],
    ['a link', (text) => text.replace(/(?<!\.)example\.com/, '<https://example.com/>')],
    ['bold', (text) => text.replace(/[\w.]*example\.com/, '*$&*')],
    ['a mention and manners', (text) => `<@U0OPSBOT1> hi! ${text} :pray: thanks`],
  ])('%s changes nothing', (_, retype) => {
    for (const [text] of unquoted) expect(match(retype(text)).recipe, retype(text)).toEqual(match(text).recipe);
  });

  test('one unexplained word anywhere stops a recipe', () => {
    const extras = 'yesterday except zebra /login 198.51.100.0/24 어제 인도 제외 模型'.split(' ');
    const variants = unquoted.flatMap(([text]) => {
      const words = text.split(' ');
      return [...words.keys(), words.length].flatMap((at) =>
        extras.map((extra) => words.toSpliced(at, 0, extra).join(' ')),
      );
    });
    // Reading each of these thousands as a form would take most of the time, and comes only after the recipes.
    const matchRecipes = createMatcher(catalogs.map((catalog) => ({ ...catalog, subjects: [] })));
    // A word beside "버킷" is taken for the bucket's name, and reaches the recipe as that.
    const fires = (text) => matchRecipes(text).recipe && matchRecipes(text).recipe.params.name !== 'zebra';
    expect(variants.filter(fires)).toEqual([]);
  });

  test.each(['traffic for www.example.com', 'ssl mode of app.example.co.uk', 'traffic for co.uk', 'top 0 paths'])(
    '"%s" is neither widened nor bent to fit',
    (text) => expect(match(text).recipe).toBeUndefined(),
  );

  test.each(['1/2 hour', '1,5 hours', '1~2시간', '2² hours'])(
    '"%s" is not taken apart into other numbers',
    (period) => {
      expect(match(`top paths example.com ${period}`).recipe).toBeUndefined();
    },
  );

  test.each(['data', 'team', 'info', 'logs', 'results'])('the bucket "%s" is that bucket', (name) => {
    for (const text of [`size of the ${name} bucket`, `size of bucket ${name}`, `${name} 버킷 용량`])
      expect(match(text).recipe, text).toEqual({ name: 'r2.storage', params: { name } });
  });

  test.each([
    'size of the search bucket',
    'size of the main bucket',
    '결과 버킷 용량',
    'how many requests for / on example.com',
    'example.com / 요청 수',
    'how many requests for example.com/',
    'how many requests for https://example.com/',
    'requests for "/" on example.com',
    'traffic to the example.com feed',
    'traffic to the example.com about',
    'traffic for search on example.com',
    'traffic for data on example.com',
    'traffic for the feed on example.com',
    'dns records for us on example.com',
    'example.com team 트래픽',
    'example.com search 트래픽',
    'dns records for info on example.com',
    'A record for * on example.com',
    'A record for @ on example.com',
    'the hello record on example.com',
    'top paths on example.com every 6 hours',
  ])('"%s" is not answered with a word left out', (text) => expect(match(text).recipe).toBeUndefined());

  test.each(['example.com dns info', 'hi team, details on the dns records of example.com'])(
    'a vague noun adds nothing to "%s"',
    (text) => expect(match(text).recipe).toEqual({ name: 'dns.list', params: { zone } }),
  );

  test.each([
    ['workers errors last 24h', []],
    ['결제 사이트 느려요', ['traffic.errors_by_host', 'traffic.over_time', 'zone.overview']],
    ['create a bucket called Bad_Name', ['r2.create']],
    ['add an A record a.example.com 203.0.113.999', ['dns.create']],
  ])('what is suggested for "%s" bears on it', (text, nearest) => expect(match(text).nearest).toEqual(nearest));

  test('a message with no recipe gets its topics and the nearest recipes', () => {
    expect(match('example.com 캐시 절감율 왜 이렇게 낮아')).toMatchObject({
      intent: 'read',
      topics: ['cache', 'analytics'],
      nearest: expect.arrayContaining(['cache.savings']),
    });
  });
});

describe('follow-ups', () => {
  const savings = { name: 'cache.savings', params: { zone, hours: 6 } };
  const count = { name: 'dns.count', params: { zone } };
  const lookup = { name: 'dns.lookup', params: { zone, name: 'www.example.com' } };
  const mode = { name: 'ssl.mode', params: { zone: 'example.org' } };
  const errors = { name: 'traffic.errors_by_host', params: { zone, hours: 1 } };
  const blocked = { name: 'waf.top_ips', params: { zone, hours: 3, type: 'block' } };
  const traffic = { name: 'traffic.total', params: { zone, hours: 6 } };
  const unread = { params: { zone }, topics: ['dns'] };
  const fleet = { name: 'ssl.mode', params: { zones: 'all' } };

  test.each([
    ['and example.org?', savings, 'cache.savings', { zone: 'example.org', hours: 6 }],
    ['그럼 7일은?', savings, 'cache.savings', { zone, hours: 168 }],
    ['what about all zones?', savings, 'cache.savings', { zones: 'all', hours: 6 }],
    ['example.org는?', fleet, 'ssl.mode', { zone: 'example.org' }],
    ['MX만', count, 'dns.count', { zone, type: 'MX' }],
    ['list the MX records', count, 'dns.list', { zone, type: 'MX' }],
    ['AAAA는?', lookup, 'dns.lookup', { ...lookup.params, type: 'AAAA' }],
    ['and api.example.org?', lookup, 'dns.lookup', { zone: 'example.org', name: 'api.example.org' }],
    ['and its ssl mode?', savings, 'ssl.mode', { zone }],
    ['list its dns records', mode, 'dns.list', { zone: 'example.org' }],
    ['dns records', mode, 'dns.list', { zone: 'example.org' }],
    ['거기 트래픽은?', mode, 'traffic.total', { zone: 'example.org' }],
    ['certificates expiring in 30 days', savings, 'ssl.expiring', { hours: 720 }],
    ['list zones', savings, 'zones.list', {}],
    ['by country', traffic, 'traffic.top_countries', { zone, hours: 6 }],
    ['and top paths on example.org?', traffic, 'traffic.top_paths', { zone: 'example.org', hours: 6 }],
    ['5xx by host', blocked, 'traffic.errors_by_host', { zone, hours: 3 }],
    ['traffic for example.com', errors, 'traffic.total', { zone }],
    ['and the ssl mode?', unread, 'ssl.mode', { zone }],
    ['MX records for example.com', unread, 'dns.list', { zone, type: 'MX' }],
  ])('"%s"', (text, previous, name, params) => {
    expect(match(text, previous).recipe).toEqual({ name, params });
  });

  test.each([
    ['and api.example.com?', savings],
    ['어제는?', savings],
    ['top 5', savings],
    ...['by path', '경로별로', 'example.com by path', 'status codes', 'traffic over time'].map((text) => [
      text,
      errors,
    ]),
    ...['by country', '국가별로', 'and top countries on example.org?', 'waf events'].map((text) => [text, blocked]),
    ...['by country', 'top paths last hour', 'MX records', 'how many records'].map((text) => [text, unread]),
    ['by path', { params: {}, topics: [] }],
    ['by path', { params: { zone } }],
    ['only dns', { params: { zone }, topics: ['audit'] }],
    [
      'which rule',
      { params: { zone }, form: { of: 'traffic', where: [{ field: 'status', op: 'is', values: [429] }] } },
    ],
    ['any hits yet', { params: { zone }, isOrder: true }],
    ['top paths', lookup],
    ['how many records', { name: 'dns.list', params: { zone, type: 'MX' } }],
    ['bucket operations', { name: 'r2.storage', params: { name: 'data' } }],
    ['MX 빼고', count],
    ['and its traffic?', lookup],
    ['and example.org?', undefined],
    ['ssl mode of that zone', undefined],
    ['7d', { name: 'cache.savings', params: { zone, from: '2026-09-15' } }],
  ])('"%s" fires nothing', (text, previous) => {
    expect(match(text, previous).recipe).toBeUndefined();
  });

  test('a word of the last answer can be asked about', () => {
    expect(match('what does strict mean?', mode).intent).toBe('unsure');
  });
});

describe('intent', () => {
  test.each([
    ['purge example.com', 'forbidden', undefined],
    ['add a cache rule on example.net that bypasses /admin', 'write', 'cache:updateRules'],
    ['example.com에 리다이렉트 룰 추가해줘', 'write', 'rules:updateRedirects'],
    ['block POSTs from 203.0.113.9 on example.com', 'write', 'waf:updateRules'],
    ['purge https://example.com/*', 'forbidden', undefined],
    ['create bucket tmp-a. then delete bucket tmp-b', 'forbidden', undefined],
    ['block 203.0.113.9; delete the MX record', 'forbidden', undefined],
    ['create bucket tmp-a. then restart everything', 'unsure', undefined],
    ['joinCode P3ZD 로그에 문제 있어?', 'read', undefined],
    ['example.com/terms is stale, purge everything on example.com', 'forbidden', undefined],
    ['example.com firewall events from China', 'read', undefined],
    ['what is a CNAME record?', 'other', undefined],
    ['TTL이 무슨 뜻이야?', 'other', undefined],
    ['tell me a joke', 'other', undefined],
    ['what is a CNAME for www.example.com', 'unsure', undefined],
    ['what does our ssl mode mean', 'unsure', undefined],
    ['캐시 룰 차이가 뭐야', 'unsure', undefined],
    ['how are you getting that?', 'unsure', undefined],
  ])('"%s" is %s', (text, intent, action) => {
    const ruling = match(text);
    expect([ruling.intent, ruling.action, ruling.recipe]).toEqual([intent, action, undefined]);
    expect(ruling.refusal !== undefined).toBe(intent === 'forbidden');
  });

  test.each([
    ['<@U0OPSBOT1>', 'help'],
    ['너 뭐 할 수 있어? 사용법 좀', 'help'],
    ['안녕하세요~ 좋은 아침입니다', 'greeting'],
    ["thanks, that's all I needed", 'thanks'],
  ])('"%s" is %s', (text, courtesy) => {
    expect(match(text)).toMatchObject({ intent: 'other', courtesy });
  });

  test('a message past the limit is not read', () => {
    expect(match('list zones'.padEnd(MAX_TEXT_CHARS)).intent).toBe('read');
    expect(match('list zones'.padEnd(MAX_TEXT_CHARS + 1)).intent).toBe('unsure');
    expect(match(`purge example.com ${'ﷺ'.repeat(MAX_TEXT_CHARS / 2)}`).intent).toBe('unsure');
  });

  test('noise is never taken for a change', async () => {
    const property = fc.property(fc.string({ unit: 'binary' }), (text) => {
      expect(match(text).intent).not.toMatch(/write|forbidden/);
    });
    await fc.assert(property, { seed: 1 });
  });
});
