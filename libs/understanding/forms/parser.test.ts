import { describe, expect, test } from 'vitest';
import { sayForm } from '#libs/forms';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
import { fuzz, FUZZING, growthOf, oneOf, pieceOf, pumpOf, textOf } from '#test/fuzz';
import { createFormParser, MAX_QUESTION_CHARS } from './parser.ts';

const subjects = subjectsOf(catalogs);
const parse = createFormParser(subjects);
const say = (form) =>
  form &&
  sayForm(
    form,
    subjects.find(({ name }) => name === form.of),
    'en',
  );

/** Reads the turns of a conversation, which are separated by "⇒", and says the last one's form in words. */
function read(conversation) {
  let thread = {};
  for (const text of conversation.split(' ⇒ ')) {
    const { form } = parse(text, thread);
    thread = form ? { form } : { isOpaque: true };
  }
  return say(thread.form);
}

describe('a question', () => {
  test.each([
    ['404s on api.example.com', 'Traffic · api.example.com · status 404'],
    ['what share of requests on example.com were blocked', 'Traffic: block rate · example.com'],
    ['example.com example.net 가리키는 레코드', 'DNS records · example.com · content “example.net”'],
    ['visits from a.example.org to example.com', 'Traffic: visits · example.com · referrer “a.example.org”'],
    ['a.example.org에서 example.com으로 넘어온 방문', 'Traffic: visits · example.com · referrer “a.example.org”'],
    ['requests on example.com on mobile (today)', 'Traffic: requests · example.com · device mobile · today'],
    ['how many times did example.com change today', 'Changes · example.com · how many · today'],
    ['are there lots of 404s on example.com?', 'Traffic · example.com · status 404'],
    ['새벽 3시~4시 example.org 5xx (KST)', 'Traffic · example.org · status 5xx · 03:00 to 04:00 KST'],
    ['domains where dmarc is p=none', 'Zones · DMARC policy p=none'],
    ['is anything from Canada reaching example.org today', 'Traffic · example.org · country Canada · today'],
    ['is 192.0.2.1 blocked on example.com?', 'Rules · example.com · named address 192.0.2.1 · action block'],
    ['which branch is the blog Pages project on', 'Pages projects: production branch · name “blog”'],
    ['5xx rate for .com .net .org', 'Traffic: 5xx rate · .com, .net, .org · by zone'],
    ['www랑 shop 요청수 example.com', 'Traffic: requests · www.example.com, shop.example.com · by host'],
    [
      'example.com this hour vs the previous one',
      'Traffic · example.com · this hour · compared with the period before',
    ],
    [
      'example.com requests up or down on yesterday',
      'Traffic: requests · example.com · today · compared with yesterday',
    ],
    ['5xx on example.com in the last 15', 'Traffic · example.com · status 5xx · last 15 minutes'],
    ['daily requests on example.com, last 30', 'Traffic: requests · example.com · per day · last 30 days'],
    ['zones that served over 1 TB last month', 'Traffic · by zone · data transfer over 1 TB · last month'],
    ['example.com 건수 HIT MISS 등', 'Traffic · example.com · by cache status'],
    ['image-resizer requests today', 'Worker activity: invocations · Worker “image-resizer” · today'],
    ['채용페이지 example.com/careers 조회수', 'Traffic: page views · example.com · path /careers'],
    ['blog views, example.com/blog/*', 'Traffic: page views · example.com · path starting with “/blog/”'],
    ['TV 광고 나간 21:50~22:20 example.com 요청', 'Traffic: requests · example.com · 21:50 to 22:20'],
    ['traffic on example.com since the cutover on july 9', 'Traffic · example.com · since July 9'],
    ['a load test ran 05:00-05:30. any 5xx on example.com?', 'Traffic · example.com · status 5xx · 05:00 to 05:30'],
    ['changes made via API token on example.net', 'Changes · example.net · token used present'],
    ['example.com 어제 트래픽', 'Traffic · example.com · yesterday'],
    ['example.com트레픽 어제', 'Traffic · example.com · yesterday'],
    ['bandwith example.org lsat week', 'Traffic: data transfer · example.org · last week'],
    ['which zones are paused or pending?', 'Zones · status paused or pending'],
    ['TLS 1.2 미만 허용하는 존 있어?', 'Zones · minimum TLS version under 1.2'],
    ['POST /checkout non-2xx on example.com', 'Traffic · example.com · method POST · path /checkout · status not 2xx'],
    ['example.com 한국 빼고 국가별 요청', 'Traffic: requests · example.com · country not South Korea · by country'],
    ['.git requests on example.com', 'Traffic: requests · example.com · path containing /.git'],
    ['what is our cloudflare account id', 'Zones: account ID'],
    ['top 404s on example.com', 'Traffic · example.com · status 404 · by path'],
    ['top 5 bots on example.com', 'Traffic · example.com · verified bots · by user agent · top 5'],
    ['which zone has the worst cache hit ratio', 'Traffic: cache hit ratio · by zone · lowest first'],
    [
      'IPs with more than 500 blocks on example.com',
      'Firewall activity · example.com · action block · by IP address · events over 500',
    ],
    [
      'worst 5 zones by 5xx rate, ignore ones under 1,000 requests',
      'Traffic: 5xx rate · by zone · requests at least 1000 · highest first · top 5',
    ],
    ['when did 404s peak on example.com?', 'Traffic · example.com · status 404 · over time · highest first'],
    ['525 에러 나는 호스트 있음?', 'Traffic · status 525 · by host'],
    ['any zones throwing 522s?', 'Traffic · status 522 · by zone'],
    ['what ASN is 203.0.113.9?', 'Traffic · IP address 203.0.113.9 · by ASN'],
    ['tunnel status seoul-2', 'Tunnels: status · name “seoul-2”'],
    ['example.com 캐시 miss 많은 url', 'Traffic · example.com · cache miss · by path · highest first'],
    ['example.com rate limit 룰 목록', 'Rules · example.com · family rate limiting'],
    ['example.com 4xx 에러', 'Traffic · example.com · status 4xx'],
    ['errors except 503 on example.com', 'Traffic · example.com · status 5xx · status not 503'],
    ['hosts under example.com by bandwidth', 'Traffic: data transfer · example.com · by host'],
    ['zones with no 5xx yesterday', 'Traffic · status 5xx · by zone · requests 0 · yesterday'],
    ['MX 레코드 없는 존', 'DNS records · type MX · by zone · count 0'],
    [
      'what share of mobile requests on example.com are 5xx?',
      'Traffic: requests · example.com · device mobile · share of status 5xx',
    ],
    ['example.com 모바일이랑 PC 비율', 'Traffic · example.com · by device'],
    ['example.com 지난달 트래픽 몇 TB야?', 'Traffic: data transfer · example.com · last month'],
    ['example.com traffic yesterday vs today', 'Traffic · example.com · today · compared with yesterday'],
    [
      'example.org 대역폭 전월 대비',
      'Traffic: data transfer · example.org · this month · compared with 1 month earlier',
    ],
    ['certs expiring in March', 'Certificates · expiry coming March'],
    ['is DNSSEC on for example.org?', 'Zones: DNSSEC · example.org'],
    ['are all tunnels up?', 'Tunnels: status'],
    [
      'CNAMEs on example.net that point to app.example',
      'DNS records · example.net · type CNAME · content “app.example”',
    ],
    ['size of the data bucket', 'R2 buckets: size · name “data”'],
  ])('"%s" is read as "%s"', (text, reading) => {
    expect(read(text)).toBe(reading);
  });

  test('keeps a literal byte for byte', () => {
    const { form } = parse('requests to https://Example.com/Docs/API-v2 with user agent "one  Two’s"');
    expect(form?.where).toContainEqual({ field: 'userAgent', op: 'contains', values: ['one  Two’s'] });
    expect(parse('hits on example.com/Two/One.').form?.where).toEqual([
      { field: 'path', op: 'is', values: ['/Two/One'] },
    ]);
  });

  test('claims no word of a source that is off', () => {
    const withoutTraffic = createFormParser(subjects.filter(({ name }) => name === 'tunnels'));
    expect(withoutTraffic('404s on example.com')).toEqual({ nearest: [] });
  });
});

describe('the wording of a question', () => {
  test.each([
    ['who fetches /sitemap.xml, by UA', 'Traffic · path /sitemap.xml · by user agent'],
    ['who fetches /sitemap.xml?', 'Traffic · path /sitemap.xml · by IP address'],
    ['국내 IP인데 차단된 요청 몇 건이야', 'Firewall activity · country South Korea · action block'],
    ['median TTFB for visitors in India on example.com', 'Traffic: p50 TTFB · example.com · country India'],
    ['TTFB on example.com, p50 and p95', 'Traffic: p50 TTFB, p95 TTFB · example.com'],
    ['best day for visitors on example.com', 'Traffic: unique visitors · example.com · per day · highest first'],
    ['anyone calling /v1/ on example.com?', 'Traffic · example.com · path starting with “/v1/”'],
    ['example.com _domainkey 레코드', 'DNS records · example.com · name containing “_domainkey”'],
    ['MX 레코드 있는 도메인만', 'DNS records · all zones · type MX'],
    ['pools healthy?', 'Load balancer pools: health'],
    ['DS record for example.net', 'Zones: DS record · example.net'],
    ['traffic from Canada and Mexico', 'Traffic · country Canada or Mexico · by country'],
    ['example.com 브라우저 점유율 사파리 얼마나 돼', 'Traffic · example.com · share of browser Safari · by browser'],
    ['firewall hits on the bad-asn rule', 'Firewall activity · rule containing “bad-asn”'],
    ['example.com 탐지된 내역', 'Firewall activity · example.com'],
    ['DELETE requests to example.com', 'Traffic · example.com · method DELETE'],
    ['requests, UA has ShopApp', 'Traffic: requests · user agent containing “ShopApp”'],
    ['요청 백만 건 넘은 존', 'Traffic · by zone · requests over 1,000,000'],
    ['example.com 500 지금 얼마나 나와 10분치', 'Traffic · example.com · status 500 · last 10 minutes'],
    ['example.com 점심시간(12~1시) 5xx', 'Traffic · example.com · status 5xx · 12:00 to 13:00'],
    ['zone=example.com status=503 since=20m', 'Traffic · example.com · status 503 · last 20 minutes'],
    ['hits with ?status=new', 'Traffic: requests · query string containing “status=new”'],
    ['firewall events by source (WAF, rate limits etc)', 'Firewall activity · by service'],
    ['which AI crawlers hit example.com', 'Traffic · example.com · verified bot category AI crawler · by user agent'],
    ['slowest countries by TTFB on example.com', 'Traffic: average TTFB · example.com · by country · highest first'],
    ['what account is example.com in', 'Zones: account · example.com'],
    ['8f02b6a91cd347e5', 'Firewall log entries · event Ray ID “8f02b6a91cd347e5”'],
    ['records under *.dev.example.org', 'DNS records · example.org · name ending in “.dev.example.org”'],
    ['how many .com domains', 'Zones · name ending in “.com” · how many'],
    ['what network is 192.0.2.9 on', 'Traffic · IP address 192.0.2.9 · by network'],
    ['how many Korean IPs hit example.com', 'Traffic · example.com · country South Korea · by IP address · how many'],
    ['어제 쇼핑몰(shop.example.com) 5xx', 'Traffic · shop.example.com · status 5xx · yesterday'],
    ['어제 일본 외주 업체 IP 192.0.2.9 5xx', 'Traffic · country Japan · IP address 192.0.2.9 · status 5xx · yesterday'],
    ['전체 존 중에 5xx 많은 순', 'Traffic · all zones · status 5xx · by zone · highest first'],
    ['traffic by country, for HR', 'Traffic · by country'],
    ['which sites sent people to www.example.com', 'Traffic · www.example.com · by referrer'],
    ['static 404 몇 개', 'Traffic · static · status 404'],
    ['닷넷 트래픽', 'Traffic · .net'],
    ['is summit.example.com set up yet?', 'DNS records · summit.example.com'],
    ['헬스체크(/healthz) 빼고 example.com 요청 수', 'Traffic: requests · example.com · path not /healthz'],
    ['traffic from the pentest vendor ip 192.0.2.9', 'Traffic · IP address 192.0.2.9'],
    [
      'a partner says 192.0.2.9 cant reach example.com. any blocks?',
      'Firewall activity · example.com · IP address 192.0.2.9 · action block',
    ],
  ])('"%s" is read as "%s"', (text, reading) => {
    expect(read(text)).toBe(reading);
  });
});

describe('a message as people really type it', () => {
  const clean = 'top paths on example.com in the last hour';
  test.each([
    '  top  paths on   example.com  in the last hour \r\n',
    'TOP PATHS ON EXAMPLE.COM IN THE LAST HOUR',
    'top paths on `example.com` in the last hour',
    'top paths on <http://example.com|example.com> in the last hour :pray:',
    'top paths on ｅｘａｍｐｌｅ．ｃｏｍ in the last hour？',
    '&gt; top paths on https://example.com/ in the last hour',
    'https://example.com/에서 최근 1시간 상위 경로'.normalize('NFD'),
  ])('%j is read as the clean one is', (text) => {
    expect(read(text)).toBe(read(clean));
    expect(read(clean)).toContain('example.com');
  });

  test('words that are run together keep their period', () => {
    expect(parse('example.com 429몇건났어오늘').form?.window).toBe('today');
  });

  test('a zone may be named in Hangul', () => {
    expect(parse('한글.example 어제 트래픽').form?.scope).toEqual(['한글.example']);
  });
});

describe('a reason', () => {
  test.each([
    ['404s on example.com last week? it is for the board deck', 'Traffic · example.com · status 404 · last week'],
    ['알람 울려서 깼는데 example.com 에러율 몇이에요', 'Traffic: 5xx rate · example.com'],
    ['we shipped at 16:10, any 500s on example.com since then?', 'Traffic · example.com · status 500 · since 16:10'],
    ['we are retiring 192.0.2.15. which records still point at it?', 'DNS records · content 192.0.2.15'],
  ])('is passed over in "%s"', (text, reading) => {
    expect(read(text)).toBe(reading);
  });

  test.each([
    'users in Japan are complaining, what is the error rate on example.com?',
    'MX는 있는데 SPF 없는 도메인',
    '도메인 이름의 글자 수가 점까지 세어서 21자를 넘는 존만 골라줘',
    'bots on example.org. I mean verified search engine crawlers',
    'the worker is slow, what is the p99?',
    '대역폭이 너무 나오는데 example.com 경로별로 보여줘',
    'top paths on example.com, we only care about checkout',
    'the launcher is failing, how many errors does it get on example.com?',
  ])('that narrows the question is not passed over: "%s"', (text) => {
    expect(read(text)).toBeUndefined();
  });
});

describe('a follow-up', () => {
  const errors = '5xx by host on example.com last hour';
  test.each([
    [`${errors} ⇒ by path`, 'Traffic · example.com · status 5xx · by path · last hour'],
    [`${errors} ⇒ just the 502s`, 'Traffic · example.com · status 502 · by host · last hour'],
    [`${errors} ⇒ 429 as well`, 'Traffic · example.com · status 5xx or 429 · by host · last hour'],
    [`${errors} ⇒ without 503`, 'Traffic · example.com · status 5xx · status not 503 · by host · last hour'],
    [`${errors} ⇒ drop the status filter`, 'Traffic · example.com · by host · last hour'],
    [
      `${errors} ⇒ 그중 한국만 ⇒ 그저께는?`,
      'Traffic · example.com · status 5xx · country South Korea · by host · the day before yesterday',
    ],
    [`${errors} ⇒ org도 똑같이`, 'Traffic · example.org · status 5xx · by host · last hour'],
    [`${errors} ⇒ make it 3 hours ⇒ make it 6`, 'Traffic · example.com · status 5xx · by host · last 6 hours'],
    [`${errors} ⇒ and the error rate?`, 'Traffic: 5xx rate · example.com · by host · last hour'],
    [`${errors} ⇒ cache hit ratio on example.org`, 'Traffic: cache hit ratio · example.org'],
    [`${errors} ⇒ WAF events`, 'Firewall activity · example.com · last hour'],
    [`${errors} ⇒ which zones are paused?`, 'Zones · status paused'],
    ['cache hit ratio on example.com ⇒ top misses', 'Traffic · example.com · cache miss · by path'],
    ['example.com traffic last week ⇒ and the week before?', 'Traffic · example.com · the week before last'],
    ['requests from 203.0.113.7 ⇒ how many got blocked?', 'Firewall activity · IP address 203.0.113.7 · action block'],
    ['SSL mode of example.com ⇒ who changed it?', 'Changes · example.com · target exactly “ssl”'],
    ['HSTS 꺼진 존 몇 개야 ⇒ 목록으로', 'Zones · HSTS off'],
    [
      'storage of the media-assets bucket ⇒ does it have a lifecycle rule?',
      'R2 buckets: lifecycle rules · name “media-assets”',
    ],
  ])('"%s" is read as "%s"', (conversation, reading) => {
    expect(read(conversation)).toBe(reading);
  });

  test.each([
    ['a question that no form answered', 'why is checkout slow? ⇒ by path'],
    ['a row that the answer lacks', 'top IPs on example.com ⇒ paths for the first one'],
    ['a row of the answer', 'blocks by rule on example.com ⇒ show me that rule'],
    ['a condition that the new subject lacks', 'zones with HSTS off ⇒ 트래픽 많은 순으로 10개만'],
    ['the zone to give an order', 'security level of example.com? ⇒ make it high'],
    ['things that only the last list knows', 'certificates expiring this year ⇒ do they get any visitors?'],
    ['the rule behind some events', '403s on example.org today ⇒ which rule'],
    ['a record to give it a value', 'where does www.example.org point ⇒ make it 192.0.2.9'],
    ['an unread question, to narrow it', 'what broke since the freeze? ⇒ just DNS records'],
    ['an unread question, with one state', 'swap that over ⇒ proxied?'],
    ['a list that was named before', 'swap that over ⇒ 그 목록 어느 룰에서 써?'],
    ['a period that it does not give', 'CPU time of the edge-router worker today ⇒ deployments in the meantime'],
    ['another list', 'audit log today ⇒ only the firewall events'],
  ])('that leans on %s is left alone: "%s"', (_, conversation) => {
    expect(read(conversation)).toBeUndefined();
  });
});

describe('any text', FUZZING, () => {
  const piece = pieceOf(
    oneOf(
      '␣ ␣ top not and or by vs 404 5 example.com /a "a" 별 빼고 만 는데 traffic zones yesterday over , . · - ? ( 1.2 with share',
    ),
  );

  test('is read or left alone, and never throws', () =>
    fuzz(textOf(piece, 14), 150, (text) => {
      expect(parse(text, { form: { of: 'traffic', by: ['path'] } }).nearest.length).toBeLessThanOrEqual(3);
    }));

  test('takes time in proportion to its length', () =>
    fuzz(pumpOf(piece), 12, async (pump) => {
      expect(await growthOf(pump, MAX_QUESTION_CHARS, parse)).toBe('linear');
    }));
});
