import type { Vocabulary } from '#libs/matcher';

/** Analytics and the firewall. */
export const traffic: Vocabulary = {
  'traffic measure': 'traffic, 트래픽, 트레픽, 트랙픽',
  'requests metric=requests measure': 'request, requests, req, reqs, hits, requested, calls, 요청, 리퀘스트, 호출',
  'bytes metric=bytes measure': 'bytes, bandwidth, data, transfer, transferred, data transfer, 대역폭, 전송량, 전송, 데이터, 바이트, 밴드위스',
  'visitors measure': 'visitor, visitors, visits, visited, viewed, accessed, 방문, 방문자, 접속, 접속자, 유입',
  flow: `hit, hitting, come, comes, came, coming in, send, sends, sending, sent, serve, serves, served, serving, handle, handled, receive, received, getting, gets, seen, saw, throw, throws,
    throwing, return, returns, returning, returned, producing, generating, tripped, tripping, triggered, triggering, caught, source, sources, client,
    들어 (와|온|오|왔|옴), 나 (와|온|오|왔|옴|는|간|갔|가), 나, 난, 났, 오는, 발생, 받은, 받았, 찍힌, 찍혔, 뜨는, 뜬, 터지는, 걸린, 걸리는, 걸렸, 잡힌, 탐지`,
  'flow from': 'coming from, originate, originating',
  'country measure': 'country, countries, geo, geography, geographic, 국가, 나라',
  'page measure': 'path, paths, url, urls, uri, uris, page, pages, endpoint, endpoints, 경로, 패스, 페이지, 엔드포인트',
  hosts: 'host, hosts, hostname, hostnames, subdomain, subdomains, 호스트, 호스트 (명|네임), 서브 도메인',
  'statusCode measure': `(http|) (status|response) (code|codes), http (status|statuses|codes|responses), statuses, 2xx / (3xx /|) 4xx / 5xx, (http|) (상태|응답|스테이터스|status) 코드`,
  'serverError measure': '5xx, 5xxs, 500s, (server|server side) (error|errors), 서버 (에러|오류), 500 (번대|대)',
  responses: 'response, responses, http, 응답',
  // Counting the things that a recipe ranks is another question.
  'distinct count': `(how many|number of) (different|) (countries|paths|urls|pages|ips|ip addresses|hosts|hostnames|subdomains|status codes), 몇 개국,
    (국가|나라|경로|url|ip|아이피|호스트) (가|이|는|) (수|개수|몇 개), 몇 개 (국가|나라|경로|ip|호스트)`,
  'trafficDetail measure': `2xx, 3xx, 4xx, 404s, bots, crawler, crawlers, referrer, referrers, referer, referers, user (agent|agents), browser, browsers, device, mobile, asn, colo, method, ttfb,
    (bot|봇) (traffic|requests|트래픽|요청), (get|post|put|patch|delete|head|purge) (requests|요청), page views, 리퍼러, 브라우저, 모바일, 크롤러`,
  origin: 'origin, 오리진, 원본',

  waf: 'waf, firewall, fw, 방화벽, 웹 방화벽, 와프',
  'waf events measure': 'security (event|events|log|logs), 보안 (이벤트|로그)',
  'blocked=block measure': `blocked, blocks, blocking, 차단 (된|됐|되는|한|당한|많이|많은), 막힌, 막은, 블락, 블록`,
  'blocked=block events measure': 'block (events|log|logs), 차단 (내역|이력|기록|로그|이벤트|현황|목록|건)',
  'blocked=block address': '차단 (ip|아이피)',
  'waf address top': 'offenders, (offending|attacking|attacker) ips',
  wafDetail: 'challenge, challenges, challenged, captcha, rate (limit|limits|limiting|limited), ray id, attack, attacks, ddos, 챌린지, 공격, 디도스, 레이트 리밋',
};
