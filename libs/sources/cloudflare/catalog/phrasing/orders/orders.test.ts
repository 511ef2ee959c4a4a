import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { catalogs } from '#libs/sources';
import { createMatcher, previousTurn } from '#libs/understanding';
import { fuzz } from '#test/fuzz';
import { impossible } from './impossible.ts';

const match = createMatcher(catalogs);
const cardOf = (...given) => {
  const { intent, recipe } = match(...given);
  return intent === 'write' ? recipe : undefined;
};

const [ip, other] = ['203.0.113.7', '203.0.113.8'];
const scope = ['example.com'];
const block = (params) => ({ name: 'waf.block', params: { mode: 'block', by: 'ip', values: [ip], scope, ...params } });
const limit = (params) => ({ name: 'waf.rateLimit', params: { path: '/login', scope, ...params } });
const edit = (params) => ({ name: 'dns.update', params: { name: 'api.example.com', ...params } });
const set = (setting, value, params = { scope }) => ({ name: 'zone.set', params: { setting, value, ...params } });
const call = (name, params) => ({ name, params });
const below = { where: [{ field: 'minTls', op: 'under', values: [1.2] }] };
const allBelow = { scope: 'all', ...below };

const PLAIN: [string, object][] = [
  [`block ${ip} on example.com NOW`, block()],
  [`${ip} example.com에서 차단ㄱㄱ`, block()],
  [`ban ${ip} for 15m on example.com`, block({ minutes: 15 })],
  [`example.com ${ip}, ${other} 1시간 30분 막아줘`, block({ values: [ip, other], minutes: 90 })],
  ['block 2001:db8::/48 everywhere permanently', block({ values: ['2001:db8::/48'], scope: 'all', minutes: 'none' })],
  [
    'challenge AS64500 on shop.example.com/login',
    block({ mode: 'challenge', by: 'asn', values: ['64500'], scope: ['shop.example.com'], path: '/login' }),
  ],
  ['example.com 북한 이란 국가차단 넣어줘', block({ by: 'country', values: ['KP', 'IR'] })],
  [
    'block user agent "Evil Bot/2" under /api on example.com',
    block({ by: 'userAgent', values: ['Evil Bot/2'], path: '/api/' }),
  ],
  ['limit /login on example.com to 20 req/min per ip', limit({ requests: 20, perSeconds: 60 })],
  ['example.com/login 10초에 5회 넘으면 챌린지', limit({ requests: 5, perSeconds: 10, mode: 'challenge' })],
  ['dev mode on example.com thx', call('zone.developmentMode', { scope, on: true })],
  ['take example.com out of under attack mode', call('zone.underAttack', { scope, on: false })],
  ['example.com 언더어택 30분만 켜줘', call('zone.underAttack', { scope, on: true, minutes: 30 })],
  [
    'TXT on example.com: site-verify=7d41c0e9b2',
    call('dns.create', { name: 'example.com', type: 'TXT', content: 'site-verify=7d41c0e9b2' }),
  ],
  [`point api.example.com at the new server ${ip}`, edit({ content: ip })],
  [`change api.example.com from ${other} to ${ip}`, edit({ from: other, content: ip })],
  [`origin moved. api.example.com A should be ${ip} now`, edit({ type: 'A', content: ip })],
  ['api.example.com TXT needs to be "a=b"', edit({ type: 'TXT', content: 'a=b' })],
  ['api.example.com TTL 5분으로 줄여줘', edit({ ttl: 300 })],
  ['turn off the orange cloud for api.example.com', edit({ proxied: false })],
  [`replace ${other} with ${ip} on example.com`, call('dns.move', { from: other, to: ip, scope })],
  ['301 example.com/Old to /New', call('redirect.create', { from: 'example.com/Old', to: '/New', status: 301 })],
  [
    'redirect example.org to example.com keeping the path',
    call('redirect.create', { from: 'example.org', to: 'example.com/*' }),
  ],
  ['example.com SSL Full (strict)로 변경', set('ssl', 'strict')],
  [
    'move all flexible zones to full',
    set('ssl', 'full', { scope: 'all', where: [{ field: 'sslMode', op: 'is', values: ['flexible'] }] }),
  ],
  ['raise min TLS to 1.2 on all zones', set('min_tls_version', '1.2', allBelow)],
  ['최소 TLS 1.2 미만인 존 전부 1.2로 올려줘', set('min_tls_version', '1.2', allBelow)],
  [
    'enable http3 on all free zones',
    set('http3', 'on', { scope: 'all', where: [{ field: 'plan', op: 'is', values: ['free'] }] }),
  ],
  [
    'turn on http3 for zones without HSTS',
    set('http3', 'on', { where: [{ field: 'hsts', op: 'is', values: ['off'] }] }),
  ],
  ['purge example.com/a and /b', call('cache.purge', { urls: ['example.com/a', 'example.com/b'] })],
  ['purge tags p-1 and Home_2 on example.com', call('cache.purgeScoped', { tags: ['p-1', 'Home_2'], scope })],
  ['static.example.com /img/ 밑으로 전부 퍼지', call('cache.purgeScoped', { prefixes: ['static.example.com/img/'] })],
  ['example.org 클플에 등록해줘', call('zone.create', { name: 'example.org' })],
];
const record = (name, type, content) => call('dns.create', { name, type, content });
const sip = record('_sip._tcp.example.com', 'SRV', '10 5 5060 sip.example.com');
const OTHERS: [string, object][] = [
  [`block ${ip} on example.com but just for 24h`, block({ minutes: 1440 })],
  [`block ${ip} on example.com until 9:30pm`, block({ until: '21:30' })],
  [`example.com ${ip} 내일 오전 9시까지 막아줘`, block({ until: 'tomorrow 09:00' })],
  [`can we get ${ip} blocked on example.com`, block()],
  ['block 203[.]0[.]113[.]7 on example.com', block()],
  [`example.com WAF에서 ${ip} 차단해줘`, block()],
  [`send api.example.com to ${ip}`, edit({ content: ip })],
  ['under attack mode example.com GO', call('zone.underAttack', { scope, on: true })],
  [`swap ${other} for ${ip} in every record`, call('dns.move', { from: other, to: ip })],
  [`swap ${other} for ${ip} on api.example.com`, edit({ from: other, content: ip })],
  ['add SRV _sip._tcp.example.com 10 5 5060 sip.example.com', sip],
  ['add SRV _sip._tcp.example.com port 5060 priority 10 weight 5 target sip.example.com', sip],
  ['add NS ns1.example.net to lab.example.com', record('lab.example.com', 'NS', 'ns1.example.net')],
  ['CAA for letsencrypt on example.com please', record('example.com', 'CAA', '0 issue "letsencrypt.org"')],
  [
    'delegate lab.example.com to ns1.example.net and ns2.example.net',
    record('lab.example.com', 'NS', ['ns1.example.net', 'ns2.example.net']),
  ],
  [`block ${ip} on example.com, they're hammering /login`, block()],
  [`${ip} is scraping example.com, ban it`, block()],
  ['example.com 언더어택 꺼줘 이제 잠잠함', call('zone.underAttack', { scope, on: false })],
  ['drop the ttl on api.example.com to 60, we migrate tonight', edit({ ttl: 60 })],
];

test.each([...PLAIN, ...OTHERS])('"%s" gets its card', (text, card) => expect(cardOf(text)).toEqual(card));

test.each([
  `block ${ip} on example.com?`,
  `blocked ${ip} on example.com`,
  `example.com ${ip} 차단해 놨어`,
  `remove the block on ${ip}`,
  `block ${ip} on example.com and ${other} on example.org`,
  `block ${ip} on example.com, ${other} is bad too`,
  `block ${ip} on example.com, an hour is enough`,
  `block ${ip} on example.com, the login page`,
  `block 203.0.113.0/24 on example.com, not ${ip}`,
  'block China on example.com, googlebot is fine',
  'block traffic from China that is hitting /login on example.com',
  'bots from China are scraping example.com, block them',
  'block empty user agents on example.com',
  'example.com 중국 차단 트래픽 부탁해요',
  'throttle /login on example.com to 5/min, block for 10 minutes',
  'rate limit on /login for example.com',
  'anything in under attack mode right now',
  'example.com under attack now',
  'http3 on example.com',
  `take back the block on ${ip}`,
  'take under attack mode down on example.com',
  'under attack over on example.com',
  'example.com 개발모드 좀',
  `drop ${ip} from api.example.com`,
  'purge example.com/a and everything under example.com/b/',
  'zones with http3 off',
  'I need the zones with http3 enabled',
  'I need China blocked requests on example.com',
  `example.com ${ip} 9시까지 막아줘`,
  `block ${ip} on example.com until 9am UTC`,
  `block ${ip} on example.com tomorrow until 9am`,
  'delegate example.com to ns1.example.net',
  `point api.example.com at ${ip}, the cutover is tomorrow`,
  'add a DMARC record on example.com "v=DMARC1; p=none"',
  'redirect example.com/a to /b, permanent 302',
])('"%s" gets no card', (text) => expect(cardOf(text)).toBeUndefined());

test('a word that changes the meaning never leaves the same card', () => {
  const word = fc.constantFrom(
    ..."not don't never except unless if when until maybe should would did why tomorrow yesterday already cancel".split(
      ' ',
    ),
    ...'말고 빼고 제외 하지마 안 만약 내일 어제 했어 할까 누가 취소 되면'.split(' '),
  );
  const clause = fc.constantFrom(
    ...'but not yet|if it gets worse|wait for my go|only for POSTs|except our office|is that safe?|Kim said'.split('|'),
    ...'아직 하지 마세요|승인 나면요|모바일만요|사무실은 빼고요|해도 되나요|라고 했어요'.split('|'),
  );
  const inserted = fc.tuple(fc.constantFrom(...PLAIN), word, fc.nat()).map(([[text, card], extra, at]) => {
    const words = text.split(' ');
    return [words.toSpliced(at % (words.length + 1), 0, extra).join(' '), card];
  });
  const joined = fc
    .tuple(fc.constantFrom(...PLAIN, ...OTHERS), clause, fc.boolean())
    .map(([[text, card], extra, isFirst]) => [isFirst ? `${extra}, ${text}` : `${text}, ${extra}`, card]);
  return fuzz(fc.oneof(inserted, joined), 300, ([text, card]) => expect(cardOf(text), text).not.toEqual(card));
});

describe('a plain answer', () => {
  test.each(impossible)('is given to "$example"', ({ example, refusal }) => {
    expect(match(example)).toMatchObject({ intent: 'forbidden', refusal });
  });

  test.each([
    [`point api.example.com at ${ip} at 11pm`, 'later time'],
    ['30분 뒤에 example.com 언더어택 꺼줘', 'later time'],
    ['set ssl to full on example.com for 2 hours', 'cannot have a time limit'],
    ['grey cloud api.example.com until 9am', 'cannot have a time limit'],
    ['api.example.com 프록시 잠깐 꺼줘', 'cannot have a time limit'],
    [`block ${ip} on example.com until Friday`, 'must be a length of time'],
  ])('is given to the timing of "%s"', (text, reason) => expect(match(text).refusal?.en).toContain(reason));

  test.each([
    'add a cache rule on example.com that respects origin headers',
    'create an issue for the tunnel certificate',
    'disable the WAF rule old-bots on example.com',
    'run a query on the db for slow statements',
    'give me the pods that restarted',
    'db 느린 거 띄워줘',
  ])('is not given to "%s", which a model may do', (text) => expect(match(text).refusal).toBeUndefined());
});

describe('in a conversation', () => {
  const turn = (given) => ({ id: 'id', sources: [], ...(typeof given === 'string' ? { text: given } : given) });
  const after = (turns, text) => cardOf(text, previousTurn({ history: turns.map(turn) }, match, catalogs));
  const answer = (text, rows) => ({ text, form: match(text).form, rows });
  const topIps = answer('top IPs on example.com', [{ ip }, { ip: other }]);
  const weak = answer('zones with min TLS below 1.2', [{ zone: 'example.com' }, { zone: 'example.org' }]);

  test.each([
    [[topIps], 'block the top one for 2h', block({ minutes: 120 })],
    [[topIps], '2등 차단해줘', block({ values: [other] })],
    [[topIps], 'block them', block({ values: [ip, other] })],
    [[answer(`requests from ${ip} on www.example.com`)], 'block that IP on the whole zone', block()],
    [[weak], 'fix them', set('min_tls_version', '1.2', below)],
    [[answer('ttl of api.example.com')], 'make it 120', edit({ ttl: 120 })],
    [[`block ${ip}`], 'example.com', block()],
    [['rate limit /login on example.com'], '분당 20회', limit({ requests: 20, perSeconds: 60 })],
    [[`block ${ip} on example.com`, 'challenge instead'], 'sorry, .8', block({ mode: 'challenge', values: [other] })],
    [[`block ${ip} on example.com until Friday`], 'for 3 days', block({ minutes: 4320 })],
    [[{ text: `block ${other} on example.com`, isSettled: true }], `${ip} too`, block()],
  ])('%#: a pointer, an answer or a correction is read', (turns, text, card) =>
    expect(after(turns, text)).toEqual(card),
  );

  test.each([
    [[topIps], 'block that IP'],
    [[answer('traffic on example.com by TLS version')], 'TLS 1.2로'],
    [[answer(`requests from ${ip} on example.com`)], '차단만'],
    [[`block ${ip} on example.com`], `traffic from ${other} please`],
    [[topIps], 'block the third one'],
    [[answer('404s from China on example.com')], 'block them'],
    [[`block ${ip} on example.com`], 'example.org'],
    [[`block ${ip} on example.com`], 'except /health'],
    [[{ text: `block ${ip} on example.com`, isSettled: true }], 'challenge instead'],
  ])('%#: a doubtful message gets no card', (turns, text) => expect(after(turns, text)).toBeUndefined());

  test.each([
    [`no, I meant ${other}`, true],
    [`${ip} 말고 ${other}`, true],
    ['make it 2h', true],
    ['until 9am', true],
    [`${other} too`, undefined],
    [`sorry, add ${other}`, undefined],
    [`${other} please`, undefined],
    [`block ${other} on example.com`, undefined],
  ])('whether "%s" takes the last order back is %s', (text, expected) => {
    const history = [turn(`block ${ip} on example.com`)];
    const { intent, corrects } = match(text, previousTurn({ history }, match, catalogs));
    expect([intent, corrects]).toEqual(['write', expected]);
  });

  test('a change does not take the zone that the thread was about', () => {
    expect(after([topIps], 'block 198.51.100.1').params.scope).toBeUndefined();
    expect(after([topIps], 'turn on under attack mode').params.scope).toBeUndefined();
  });
});
