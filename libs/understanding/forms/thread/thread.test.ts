import { describe, expect, test } from 'vitest';
import { sayForm } from '#libs/forms';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { createMatcher, previousTurn } from '#libs/understanding';

const subjects = subjectsOf(catalogs);
const matcher = createMatcher(catalogs);
const presets = Object.assign({}, ...catalogs.map((catalog) => catalog.presets));

/** Reads the turns of a conversation, which are separated by "⇒". Every answer has the given rows. */
function read(conversation, rows = []) {
  const history = [];
  for (const text of conversation.split(' ⇒ ')) {
    const { recipe, form } = matcher(text, previousTurn({ history }, matcher, catalogs));
    history.push({ text, recipe, form: form ?? presets[recipe?.name]?.(recipe.params), rows, sources: [] });
  }
  const { form } = history.at(-1);
  const subject = subjects.find(({ name }) => name === form?.of);
  return form && sayForm(form, subject, 'en');
}

describe('a pointer at the last answer', () => {
  const ips = [{ ip: '203.0.113.7' }, { ip: '203.0.113.8' }];
  const event = [{ ip: '203.0.113.7', rule: 'block-admin-probes', zone: 'example.com' }];
  const ray = 'ray 8c55d1e2f3a04b97 on example.com';
  test.each([
    ['top IPs on example.com today ⇒ paths for the second one', ips, 'IP address 203.0.113.8 · by path · today'],
    ['example.com 오늘 IP별 ⇒ 1등 경로별로', ips, 'IP address 203.0.113.7 · by path · today'],
    ['5xx by zone today ⇒ the top one by host', [{ zone: 'example.org' }], 'example.org · status 5xx · by host'],
    ['example.com by UA today ⇒ dalvik only', [{ userAgent: 'Dalvik/2.1' }], 'user agent containing “Dalvik”'],
    ['example.com by host today ⇒ legacy by path', [{ host: 'legacy.example.com' }], 'legacy.example.com'],
    ['blocks on example.com by rule ⇒ expression of the first one', [{ rule: 'no-bots' }], 'containing “no-bots”'],
    ['example.com by path ⇒ except /assets', [{ path: '/assets/a.js' }], 'path not starting with /assets'],
    ['zones with HSTS off ⇒ 트래픽 많은 순', [{ zone: 'a.com' }, { zone: 'b.com' }], 'a.com, b.com · by zone'],
    [`${ray} ⇒ how many others did that rule catch today`, event, 'block-admin-probes” · today'],
    [
      `${ray} ⇒ 그 룰 조건이 뭔데`,
      event,
      'Rules: expression · example.com · description containing “block-admin-probes”',
    ],
    [
      'api.example.net 레코드 ⇒ 같은 ip 쓰는 다른 레코드도 있나',
      [{ content: '192.0.2.9' }],
      'all zones · content 192.0.2.9',
    ],
    [`${ray} ⇒ blocks from that IP today`, event, 'IP address 203.0.113.7'],
    ['SSL mode of example.net ⇒ which other zones are set the same', [{ sslMode: 'flexible' }], 'SSL mode flexible'],
  ])('"%s" picks a row', (conversation, rows, reading) => {
    expect(read(conversation, rows)).toContain(reading);
  });

  test.each([
    ['a row past the end', 'top IPs on example.com today ⇒ paths for the third one', ips],
    ['a field with several values', 'top IPs on example.com today ⇒ paths for that IP', ips],
    ['a word that no row has', 'example.com by UA today ⇒ shady only', [{ userAgent: 'OkHttp/4.1' }]],
  ])('%s is left alone', (_, conversation, rows) => {
    expect(read(conversation, rows)).toBeUndefined();
  });
});

test.each([
  // Numbers and measures.
  [
    'bytes by path on example.com 24h ⇒ give me 25',
    'Traffic: data transfer · example.com · by path · top 25 · last 24 hours',
  ],
  ['TTFB on example.com today ⇒ p99', 'Traffic: p99 TTFB · example.com · today'],
  ['5xx by zone today ⇒ 건수 말고 비율로', 'Traffic · share of status 5xx · by zone · today'],
  ['5xx by zone today ⇒ as a rate ⇒ by status', 'Traffic · status 5xx · by status · today'],
  ['busiest zones last week ⇒ now the other end', 'Traffic · by zone · lowest first · last week'],
  ['requests by OS on example.com today ⇒ 브라우저로도', 'Traffic: requests · example.com · by browser · today'],
  ['traffic from Japan on example.com today ⇒ now Taiwan', 'Traffic · example.com · country Taiwan · today'],
  [
    'IPs on example.com today ⇒ whats 192.0.2.7 asking for',
    'Traffic · example.com · IP address 192.0.2.7 · by path · today',
  ],
  ['traffic from 192.0.2.7 today ⇒ and .8', 'Traffic · IP address 192.0.2.8 · today'],
  ['traffic from 192.0.2.7 today ⇒ the whole /24', 'Traffic · IP address 192.0.2.0/24 · today'],
  ['zones with HSTS off ⇒ same for DNSSEC', 'Zones · DNSSEC off'],
  ['list buckets ⇒ how big is product-images', 'R2 storage: size · bucket “product-images”'],
  ['404s on www.example.org ⇒ redirect rules on that zone', 'Rules · example.org · family redirect'],
  ['p95 TTFB on example.com today ⇒ median?', 'Traffic: p50 TTFB · example.com · today'],
  ['p95 TTFB on example.com ⇒ slowest paths', 'Traffic: p95 TTFB · example.com · by path · highest first'],
  ['what workers do we have ⇒ rank by errors', 'Worker activity: errors · by Worker · sorted by errors descending'],
  // Whole questions.
  ['changes today ⇒ whats the max upload size on example.com', 'Zones: maximum upload size · example.com'],
  ['SPF of example.org ⇒ websockets enabled on example.net?', 'Zones: WebSockets · example.net'],
  ['curl on example.org ⇒ example.net by ASN today', 'Traffic · example.net · by ASN · today'],
  ['5xx by zone ⇒ example.net by host today', 'Traffic · example.net · status 5xx · by host · today'],
  // From one subject to the next.
  [
    'rate limit rules on example.com ⇒ 오늘 몇 번 걸렸어',
    'Firewall activity · example.com · service rate limiting · today',
  ],
  ['429s on example.com today ⇒ whats the limit', 'Rules: effect · example.com · family rate limiting'],
  ['TTL of www.example.com ⇒ who changed it', 'Changes · www.example.com · kind DNS record'],
  [
    'brotli on example.com? ⇒ since when',
    'Changes: time · example.com · target exactly “brotli” · sorted by time descending',
  ],
  ['min TLS of example.com ⇒ anyone still on 1.0 today?', 'Traffic · example.com · TLS version 1 · today'],
  ['blocks on example.com by path today ⇒ a few samples', 'Firewall log entries · example.com · action block · today'],
  [
    'Googlebot on example.com today ⇒ 방화벽에 막힌 적 있어?',
    'Firewall activity · example.com · known client Googlebot · action block · today',
  ],
  ['how many zones have HSTS off ⇒ and how many have TLS 1.3 off', 'Zones · TLS 1.3 support off · how many'],
  ['404s on example.com ⇒ top offenders', 'Traffic · example.com · status 404 · by path'],
  ['example.com DNS 질의 이름별 ⇒ _dmarc 값은 뭐야', 'Zones: DMARC record · example.com'],
  ['404s on example.com by path today ⇒ hourly', 'Traffic · example.com · status 404 · per hour · today'],
  ['5xx by zone today ⇒ grand total?', 'Traffic · all zones · status 5xx · today'],
  ['records of example.com ⇒ are those proxied?', 'DNS records: proxy · example.com'],
  ['records of pay.example.com ⇒ cert expiry?', 'Certificates: expiry · pay.example.com'],
  ['404s on example.com by path ⇒ show more', 'Traffic · example.com · status 404 · by path · top 30'],
  ['404s on example.com by path ⇒ 필터 없이', 'Traffic · example.com · by path'],
  ['zones with HSTS off ⇒ 켜진 건?', 'Zones · HSTS on'],
  ['certs expiring in 60 days ⇒ which zones', 'Certificates · all zones · expiry next 60 days · by zone'],
  ['brotli on example.com? ⇒ how many zones have it', 'Zones · all zones · Brotli on · how many'],
  // Time.
  ['404s on example.com on March 3 ⇒ the next day', 'Traffic · example.com · status 404 · March 4'],
  ['404s on example.com yesterday ⇒ 그 전날은?', 'Traffic · example.com · status 404 · the day before yesterday'],
  [
    '404s on example.com last hour ⇒ the hour before that',
    'Traffic · example.com · status 404 · 2 hours ago to 1 hour ago',
  ],
  ['404s on example.com 14:00-15:00 ⇒ thats UTC', 'Traffic · example.com · status 404 · 14:00 to 15:00 UTC'],
  ['404s on example.com today 14:00-15:00 ⇒ today', 'Traffic · example.com · status 404 · today'],
  ['example.com 어제 트래픽 ⇒ 오늘까지 포함해서', 'Traffic · example.com · since yesterday'],
  ['example.com 오늘 오전 트래픽 ⇒ 오후는 ⇒ 둘이 합쳐서', 'Traffic · example.com · this morning to this afternoon'],
  // Bare values, and remarks.
  [
    'utm_source=naver on example.com ⇒ what about reddit',
    'Traffic · example.com · query string containing “utm_source=reddit”',
  ],
  [
    'top IPs on example.com ⇒ ignore 192.0.2.15, thats our load test',
    'Traffic · example.com · IP address not 192.0.2.15 · by IP address',
  ],
  [
    'domains whose registration expires this year ⇒ 급한 순서로',
    'Domain registrations · expiry this year · sorted by expiry ascending',
  ],
  // A first look.
  ['why so many 5xx', 'First look: errors'],
  ['is everything ok?', 'First look · all zones'],
  ['502s on api.example.com today ⇒ why?', 'First look: errors · api.example.com · today'],
  ['example.com 캐시 적중률 오늘 ⇒ 왜 이렇게 낮아 ⇒ org는?', 'First look: cache hit ratio · example.org · today'],
  // Widening.
  ['404s on api.example.org today ⇒ wrong one, .com', 'Traffic · api.example.com · status 404 · today'],
  ['404s on example.org today ⇒ anywhere else?', 'Traffic · all zones · status 404 · by zone · today'],
  ['404s on example.org/cart today ⇒ not just /cart', 'Traffic · example.org · status 404 · today'],
  ['plan of example.net ⇒ count per plan', 'Zones: plan · all zones · by plan'],
  ['404s on www.example.org today ⇒ whole zone', 'Traffic · example.org · status 404 · today'],
  ['brotli on example.org? ⇒ where is it off', 'Zones: Brotli · all zones · Brotli off'],
  ['changes today ⇒ only deletes ⇒ everything ops@example.com did', 'Changes · actor “ops@example.com” · today'],
  // Two questions as one, and going back.
  [
    'requests from Japan on example.com today ⇒ Taiwan? ⇒ both, hourly',
    'Traffic: requests · example.com · country Japan or Taiwan · by country · per hour · today',
  ],
  [
    'brotli on example.com? ⇒ tiered cache? ⇒ both of those for example.org',
    'Zones: Brotli, Tiered Cache · example.org',
  ],
  [
    '520s on example.com today ⇒ plan of example.org ⇒ back to the 520s, by path',
    'Traffic · example.com · status 520 · by path · today',
  ],
  ['520s on example.com today ⇒ refresh', 'Traffic · example.com · status 520 · today'],
  [
    'errors of the auth-edge worker yesterday ⇒ was there a deploy around then',
    'Cloudflare deployments · name “auth-edge” · yesterday',
  ],
])('"%s" is read as "%s"', (conversation, reading) => {
  expect(read(conversation)).toBe(reading);
});

test.each([
  ['에러 많은 워커 순위 어제 ⇒ 비율로 보면?', 'error rate · by Worker'],
  [
    '5xx rate example.org today ⇒ plan of example.net ⇒ back to the errors, per host',
    '5xx rate · example.org · by host',
  ],
  ['browsers on example.org today ⇒ UK visitors only', 'Traffic · example.org · country United Kingdom · by browser'],
  ['browsers on example.org today ⇒ unique visitors from the UK only', 'Traffic: unique visitors'],
  ['bandwidth on example.org today ⇒ mobile requests only', 'Traffic: data transfer'],
  ['example.com UA 순위 어제 ⇒ ShopApp 들어간것만', 'user agent containing “ShopApp”'],
  ['example.com 국가별 어제 ⇒ ShopApp 들어간것만', 'path containing “ShopApp”'],
  ['버킷 뭐뭐 있지 ⇒ 걔네 이번달 쓰기 요청수', 'R2 activity: operations · writes'],
  ['how many zones have dnssec enabled ⇒ any stuck pending?', 'Zones · DNSSEC status pending'],
  ['example.com by status today ⇒ list the 404 ones', 'status 404 · by path'],
  ['example.com 응답시간 오늘 ⇒ 지난주 오늘이랑 비교', 'today · compared with 1 week earlier'],
  ['TTFB on example.com today ⇒ vs this day last week', 'today · compared with 1 week earlier'],
])('"%s" changes only what it asks to', (conversation, reading) => {
  expect(read(conversation)).toContain(reading);
});

test.each([
  ['times, for their shares', 'TTFB on example.com by country ⇒ as percentages'],
  ['the first few of a list', '버킷 뭐뭐 있지 ⇒ 큰거 3개만 ⇒ 걔네 이번달 쓰기 요청수'],
  ['a change', 'add an A record demo.example.net 192.0.2.90 ⇒ proxied pls ⇒ is it live yet'],
  ['an unread question, for a first look', '어젯밤에 울린 알람 뭐있어 ⇒ 지금은 지연 괜찮고?'],
  ['what has not happened', 'shop.example.com 느린 경로 top10 오늘 ⇒ 1분만 캐시하면 문제 생길까'],
  ['a guess at another field', 'how busy is www.example.com right now ⇒ coming from where, hacker news?'],
  ['a question that was not asked', '4xx on example.com today ⇒ plan of example.org ⇒ back to the 520s'],
  [
    'two questions that differ in more than one part',
    '404s on example.com today ⇒ bytes on example.org ⇒ both, hourly',
  ],
  ['the period of an unread question', 'how did the frobnicator do on example.com last week? ⇒ worst offenders'],
  ['an unread question, to widen it', 'who frobnicated example.com? ⇒ 전체 존으로 넓혀서'],
  ['an unread question, to sort it', 'who frobnicates example.com? ⇒ sort by bandwidth'],
  ['a thing that another subject named', 'IP lists ⇒ 이거 쓰는 룰이 example.com에 있나'],
  ['rules that leave no events', 'redirect rules on example.com ⇒ how often did they fire today'],
  ['zones that are not all known', 'zones with HSTS off ⇒ 트래픽 많은 순으로'],
  ['an unread question, to divide it', 'who frobnicates example.com? ⇒ by rule'],
  ['a status, to ask what it means', '4xx on example.com today ⇒ 499가 뭐였더라'],
  ['the day that was busiest', 'busiest day on example.com this month ⇒ hourly for that day'],
  ['the rows of a ranking', 'busiest zones today ⇒ show their plans too'],
  ['zones, for a record that they have', 'zones with no DMARC ⇒ 그중 MX 있는것만'],
  ['a record, to give it a value', 'www.example.com record ⇒ ttl 300'],
  ['a row, to challenge it', 'top IPs on example.com ⇒ ugh challenge 192.0.2.7'],
  ['an address, to block it', 'traffic from 192.0.2.7 on example.com ⇒ yeah block it'],
  ['an answer that a first look does not cover', '404s on example.com today ⇒ why?'],
  ['trouble with something that is no site', 'redis keeps running out of memory, whats going on'],
  ['one blocked request', 'example.com 왜 차단됐어'],
  ['an answer that is not there', 'too many requests from 203.0.113.9 on example.com'],
])('a message that leans on %s is left alone', (_, conversation) => {
  expect(read(conversation)).toBeUndefined();
});

test.each(['how many requests in total?', 'how many requests did that IP send?', '그 IP 요청 수는?'])(
  'after the blocks of an address, "%s" counts all its requests',
  (text) => {
    expect(read(`blocks from 203.0.113.7 on example.com today ⇒ ${text}`)).toBe(
      'Traffic: requests · example.com · IP address 203.0.113.7 · today',
    );
  },
);

describe('talk around a follow-up', () => {
  test.each([
    ['dig into the 403s', 'status 403'],
    ['per minute would help', 'per minute'],
    ['403 좀 더 파보자 경로별', 'status 403 · by path'],
    ['전송량도 옆에 붙여주세요', 'requests, data transfer'],
    ['어제 수치도 옆에 붙여주세요', 'today · compared with yesterday'],
    ['that is lower than I expected. by country?', 'by country'],
    ['is it worse for some of them, by country', 'by country'],
    ['192.0.2.14 is a partner. when did it start for them', 'IP address 192.0.2.14 · over time'],
    ['exclude 192.0.2.0/24 thats our monitoring', 'IP address not 192.0.2.0/24'],
  ])('"%s" is passed over', (text, reading) => {
    expect(read(`requests on example.com today ⇒ ${text}`)).toContain(reading);
  });

  test.each(['how many signups? by day', 'how much of that is frobnitz'])(
    '"%s" may narrow the question, and is left alone',
    (text) => expect(read(`requests on example.com today ⇒ ${text}`)).toBeUndefined(),
  );
});

describe('the things of the last answer', () => {
  const zones = [{ zone: 'a.com' }, { zone: 'b.com' }];
  const rules = ['no-bots', 'office only'].map((description) => ({ zone: 'example.com', description }));
  const workers = [{ name: 'auth-edge' }, { name: 'og-image' }];
  const records = ['192.0.2.1', '192.0.2.2'].map((content) => ({ name: 'www.example.com', type: 'A', content }));
  test.each([
    ['top 2 zones today ⇒ show their plans too', zones, 'Zones: plan · a.com, b.com'],
    ['top zones today ⇒ skip the top 2', zones, 'zone not “a.com” or “b.com”'],
    ['zones with no DMARC ⇒ 그중 MX 있는것만', zones, 'DNS records · a.com, b.com · type MX'],
    [
      'workers with a cron trigger ⇒ how many requests did they get today',
      workers,
      'Worker “auth-edge” or “og-image” · by Worker',
    ],
    ['WAF rules on example.com ⇒ who made the second one', rules, 'target containing “office only”'],
    ['WAF rules on example.com ⇒ how often did the checkout one fire', rules, 'rule containing “checkout”'],
    ['A records of example.com ⇒ TTL of the second one', records, 'content 192.0.2.2'],
    ['changes by jin@example.com ⇒ did she delete anything', [], 'actor “jin@example.com” · action delete'],
  ])('"%s" is about them', (conversation, rows, reading) => {
    expect(read(conversation, rows)).toContain(reading);
  });

  test.each([
    ['list workers ⇒ who deployed that last', workers],
    ['top IPs on example.com ⇒ has the WAF blocked it', [{ ip: '192.0.2.1' }, { ip: '192.0.2.2' }]],
    ['zones that allow TLS 1.0 ⇒ does example.org get any traffic on it', zones],
  ])('"%s" points at no one of them', (conversation, rows) => {
    expect(read(conversation, rows)).toBeUndefined();
  });
});

test.each([
  ['cache misses on example.com today ⇒ any 5xx in that period?', 'Traffic · example.com · status 5xx · today'],
  ['5xx rate on example.com today ⇒ counts not %', 'Traffic · example.com · status 5xx · today'],
  ['share of bots on example.com today ⇒ which paths', 'Traffic · example.com · verified bots · by path · today'],
  ['how many zones have DNSSEC on ⇒ any stuck pending?', 'Zones · DNSSEC status pending'],
  ['5xx rate on example.com today ⇒ which codes', 'Traffic · example.com · status 5xx · by status · today'],
  ['zones with SSL off ⇒ 모드별로', 'Zones · by SSL mode'],
  ['changes by jin@example.com today ⇒ 다른 사람들것도 다', 'Changes · today'],
  ['example.com by bot score ⇒ under 30, by path', 'Traffic · example.com · bot score under 30 · by path'],
])('"%s" keeps no part that the follow-up has outdated', (conversation, reading) => {
  expect(read(conversation)).toBe(reading);
});

test.each([
  ['403s on example.com today ⇒ api 빼고', 'host not “api.example.com”'],
  ['101s on ws.example.com ⇒ DNS record of that host', 'DNS records · ws.example.com'],
  ['brotli on example.com? ⇒ since when ⇒ where else is it on', 'all zones · Brotli on'],
  ['who changed brotli on example.org ⇒ what is it now', 'Zones: Brotli · example.org'],
  ['size of the uploads bucket ⇒ and backups?', 'bucket “backups”'],
  [
    'top countries on example.net ⇒ is ws.example.net proxied ⇒ countries again, by bandwidth',
    'example.net · by country',
  ],
])('"%s" finds what it leaves out in the conversation', (conversation, reading) => {
  expect(read(conversation)).toContain(reading);
});

test.each([
  'blocks on example.com by rule ⇒ who changed it',
  'is hotlink protection on for example.com ⇒ how many of those were blocked',
  'load balancer pools ⇒ origins of eu-pool ⇒ which lb uses it',
  'traffic on example.org fell off a cliff around 9, what happened ⇒ any changes in the hour before?',
])('"%s" is not widened to all that its subject has', (conversation) => {
  expect(read(conversation)).toBeUndefined();
});

test('the host of an unread question is still the place', () => {
  expect(read('was www.example.com frobbed? ⇒ show errors 11pm to midnight')).toContain('Traffic · www.example.com');
});

test.each([
  ['top ASNs on example.com today ⇒ blocked ones', 'Firewall activity · example.com · action block · by ASN · today'],
  ['blocks on example.com today ⇒ total traffic from China', 'Traffic · example.com · country China · today'],
  ['bandwidth on example.com today ⇒ errors?', 'Traffic · example.com · status 5xx · today'],
  ['p95 TTFB on example.com today ⇒ 건수는', 'Traffic · example.com · today'],
  ['404s on www.example.com/cart today ⇒ whole site', 'Traffic · www.example.com · status 404 · today'],
])('the terse "%s" is read as "%s"', (conversation, reading) => {
  expect(read(conversation)).toBe(reading);
});

test('"what else did it request?" after a block is about all of its requests', () => {
  const rows = [{ ip: '203.0.113.7' }];
  expect(read('blocks on example.com by IP today ⇒ what else did the top one request', rows)).toBe(
    'Traffic: requests · example.com · IP address 203.0.113.7 · by path · today',
  );
});
