import { describe, expect, test } from 'vitest';
import { sayForm } from '#libs/forms';
import { catalogs } from '#libs/sources';
import { subjectsOf } from '#libs/sources/kit';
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

const read = (text) => say(parse(text).form);

describe('what is left alone', () => {
  test.each([
    ['an unknown word', 'checkout errors on example.com'],
    ['an e-mail address where an IP address belongs', 'who is admin@example.com'],
    ['a period that lacks its unit', 'errors on example.com in the last 30'],
    [
      'a share of all requests, which the firewall does not see',
      'what share of requests on example.com were challenged',
    ],
    ['a condition that ends as a reason does', '쿠키 붙어서 들어온 요청 example.com'],
    ['a why about what the aside tells', 'example.org 들어가면 주의요함 뜨는데 왜그래요?'],
    ['a name that only the aside gives', 'img-resize keeps throwing 1102s, what is eating the cpu'],
    ['people who are members, and not visitors', '클플 계정에 사람 총 몇명이에요?'],
    ['a shop’s order, which is no rule’s position', 'status of order 558201'],
    ['a load balancer’s health checks', 'health check failures for example.net since midnight'],
    [
      'trouble with mail, which a look at traffic cannot see',
      'example.org에서 보낸 메일이 자꾸 스팸함 가는데 문제인가요',
    ],
    ['the same in English', 'our mail keeps going to spam, any problem on example.org?'],
    ['a causative', 'admin.example.com 한국에서만 접속되게 해줘'],
    ['a causative that leaves its verb unsaid', 'admin.example.com 한국에서만 접속되도록'],
    ['a copy with a destination', 'example.com WAF 룰 example.net에도 그대로 복사해줘'],
    ['what is shown to visitors', 'shop.example.com 봇 점수 10 미만 캡차 띄워'],
    ['the same in English', 'show a challenge to bot score under 10 on example.com'],
    ['an outcome', 'can we get brotli enabled on example.com'],
    ['a switch for many zones', 'smart tiered cache on for all enterprise zones'],
    ['a domain’s expiry, which is no certificate’s', '도메인 만료 30일 이내'],
    ['a word that begins like filler', 'example.com 트래픽 중지'],
    ['a word that is one letter from another', '10 biggest tables'],
    ['a number that may be a status', 'top 500 errors on example.com'],
    ['two places with different parts', 'traffic to example.com via example.org'],
    ['two rankings', 'top paths and countries on example.com'],
    ['a negation of unclear reach', 'example.com traffic not from Japan and mobile'],
    ['a time that each request took', 'requests over 3s on example.com'],
    ['a ranking inside each group', 'top 3 paths per country on example.com'],
    ['a count of zones for each group', 'IPs blocked on more than 3 zones'],
    ['things that leave no events', 'workers with no invocations last week'],
    ['a state with no question', 'http3 on, example.com'],
    ['one common word', 'Show code'],
    ['a bound on nothing', 'larger than 1 MB'],
    ['a stray unit of time', 'example.com traffic day'],
    ['a word that is no name', 'db 커넥션 몇 개야'],
    ['a period that is named by an event', 'before the deploy, what was the error rate on example.com?'],
    ['a name that could be of anything', 'order-api last hour'],
    ['what a word means, with a reason', 'TTL이 정확히 뭐예요? 개발자분들이 자꾸 말해서'],
    ['a count of what only the aside says', 'logins with leaked creds on example.com, count for last week'],
    ['a distinct count that nothing gives', 'unique page views on example.com'],
    ['a sender that looks like an occasion', '파트너가 보낸 오늘 요청 example.com'],
    ['one page that is not identified', 'about page visits on example.com'],
    ['filler that describes a place', 'example.com 대시보드 요청수'],
    ['what is new', 'example.com 새로 들어온 IP'],
    ['a deed of the asker', 'we blocked 192.0.2.9. how many requests on example.com today'],
    ['a statement that says whose events matter', 'Japan is affected. 5xx on example.com last hour?'],
    ['one word before a path', '중복 /login 요청 example.com'],
    ['the name of a machine', 'prod-db size'],
    ["an origin's address", 'origin 192.0.2.10 is flapping. any 522s on example.com?'],
    ['a ratio of two values', 'ratio of 4xx to 5xx on example.com'],
    ['a person, and no client', 'who blocked 192.0.2.1'],
    ['one word of a product beside a host', 'how many connections does example.com have'],
    ['a key that is missing', "how many zones don't have a worker"],
    ['what is usual', 'how many requests do we normally get on example.com'],
    ['how things are set up', 'example.com 404 페이지 설정'],
    ['an allowance', 'how many page rules left on example.com'],
    ['a ranking of what is not said', '레이트리밋 걸린거 전체 존에서 오늘 많은 순'],
    ['a number that ranks nothing', 'example.org 차단된거 10개 보여줘'],
    ['a list that only one of its values suggests', 'managed vs custom, which is doing the blocking on example.org'],
    ['a count of names', 'IP 리스트 이름이랑 개수'],
    ['a date that any list could have', 'anything modified on example.com since the 24th?'],
    ['a history that is not kept', 'what was the minimum TLS version on example.com?'],
    ['an order', 'block 203.0.113.7 on example.com'],
    ['an order', '203.0.113.7 차단 부탁드려요'],
    ['an order', 'example.com development mode on'],
    ['an order', 'example.com HSTS 활성화'],
    ['an order', 'cache images on example.com'],
    ['an order', 'www.example.com A 192.0.2.1'],
    ['an order', 'example.com 자동 갱신 꺼주세요'],
    ['an order', '203.0.113.7 막아 줘'],
    ['an order', 'example.com 일단 챌린지 걸어'],
    ['a noun of two known words', 'anything on the status page for ICN?'],
    ['a rate among its own numerator', 'error rate of the 502s on example.com'],
    ['a question that only a weaker subject can read', 'do any zones still have under attack mode on from Tuesday'],
    ['an order', '192.0.2.9 풀에서 빼'],
    ['an order', 'old.example.com 전체를 https://www.example.com 으로 301 부탁해요'],
    ['a zone that is described', 'mobile traffic for the Korea site?'],
    ['sites that are not zones', 'top sites by visits to www.example.com'],
    ['maintenance', 'NRT 점검 있나'],
    ['a state that is remembered', 'example.org 인증서 어때? 아까 pending이던데'],
    ['an address that the asker dealt with', 'we banned 192.0.2.9 on example.com, any 5xx?'],
    ['a description of something else', 'traffic from the neighbouring range 192.0.2.0/24'],
    ['a rate that Cloudflare does not know', 'example.com /cart 이탈률'],
    ['a label that narrows its literal', 'example.com 결제 실패(/pay) 건수'],
    ['an order', 'could you get summit.example.com configured'],
    ['an order', 'need the cache purged on example.com'],
    ['an order', 'example.com 방화벽 룰 정리해줘'],
    ['a ratio of two measures', 'requests per visitor on example.com'],
    ['a folder beside an exact path', 'hits on /docs/ and /about'],
    ['a path without its slash', 'users/123 404s on example.com'],
    ['a word before a label', 'example.com 비회원 결제(/pay) 요청수'],
    ['an incident of Cloudflare itself', 'is cf having an incident'],
    ['a count of a sample', 'how many firewall log entries on example.com today'],
    ['a wish', 'just want to block China on example.com'],
    ['a wish', 'we need an MX record on example.net'],
    ['a message past the limit', `example.com traffic ${'please '.repeat(MAX_QUESTION_CHARS / 7)}`],
  ])('%s (%#)', (_, text) => {
    expect(read(text)).toBeUndefined();
  });

  test('a message with an unknown word has its nearest reading offered', () => {
    expect(parse('checkout errors on example.com').nearest.map(say)).toContain('Traffic · example.com · status 5xx');
  });
});

test.each([
  ['en', ['except', 'median', 'premium', 'never']],
  ['ko', ['아닌', '중앙값', '프리미엄', '못']],
])('a word that changes the meaning of an example is never passed over (%s)', (language, words) => {
  const passedOver = subjects
    .flatMap(({ examples }) => examples.map((example) => example[language]))
    .flatMap((example, index) => {
      const parts = example.split(' ');
      const changed = parts.toSpliced(index % parts.length, 0, words[index % words.length]).join(' ');
      return read(example) !== undefined && read(changed) === read(example) ? changed : [];
    });
  expect(passedOver).toEqual([]);
});
