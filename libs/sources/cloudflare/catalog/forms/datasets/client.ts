// The dimensions that say who made a request. HTTP traffic and firewall events both have them.
import type { Shorthand } from '#libs/forms';
import { storedAddresses } from './addresses.ts';
import { countryDimension } from './countries.ts';
import { has, is, isNot, meaning, value, type Dimension } from './declaration.ts';

const EU = 'AT BE BG CY CZ DE DK EE ES FI FR GR HR HU IE IT LT LU LV MT NL PL PT RO SE SI SK'.split(' ');
const AI_CATEGORIES = ['AI Crawler', 'AI Assistant', 'AI Search'];
const VERIFIED_ONLY = {
  en: 'Only the bots that Cloudflare has verified count as bots here. Other automated clients count with people.',
  ko: 'Cloudflare가 확인한 봇만 봇으로 셉니다. 그 밖의 자동화된 클라이언트는 사람과 함께 집계됩니다.',
};

export const clientDimensions = {
  country: countryDimension,
  ip: {
    column: 'clientIP',
    en: 'IP address, IP, (client|source|src|visitor|remote) (IP|IP address|address), address, talker, IP range',
    ko: 'IP 주소, 아이피, (클라이언트|출발지|소스|접속|요청) (IP|아이피), IP 대역',
    loosely: { en: 'who, client', ko: '클라이언트, 누가, 누구' },
    literals: ['ip'],
    stored: storedAddresses,
  },
  ipVersion: {
    column: 'clientIP',
    en: 'IP version, address family',
    ko: 'IP 버전',
    values: { IPv4: value('IPv4', 'IPv4', '%.%'), IPv6: value('IPv6', 'IPv6', '%:%') },
    countedApart: true,
  },
  asn: {
    column: 'clientAsn',
    en: 'ASN, AS number, autonomous system, (client|source) ASN',
    ko: 'ASN, AS 번호',
    literals: ['asn'],
    stored: (number) => [number.replace(/^AS/i, '')],
    say: (number) => ({ en: `AS${number}`, ko: `AS${number}` }),
  },
  network: {
    column: 'clientASNDescription',
    en: 'network, ISP, carrier, (ASN|AS|network) (name|owner), hosting provider',
    ko: '네트워크, 통신사, 망 사업자, ASN 이름',
    match: 'contains',
  },
  userAgent: {
    column: 'userAgent',
    en: 'user agent, UA, (user agent|UA) string, agent',
    ko: '유저 에이전트, 사용자 에이전트, 에이전트',
    literals: ['product'],
    match: 'contains',
  },
  agent: {
    column: 'userAgent',
    en: 'known client, crawler name, bot name',
    ko: '알려진 클라이언트, (봇|크롤러) 이름, (어떤|무슨|어느) (봇|크롤러)',
    note: {
      en: 'A client is recognized by its user agent, which anyone can imitate.',
      ko: '클라이언트는 유저 에이전트로 구분하며, 이 값은 누구나 흉내 낼 수 있습니다.',
    },
    values: {
      Googlebot: value('Googlebot, google crawler', '구글봇, 구글 크롤러', '%Googlebot%'),
      Bingbot: value('Bingbot, bing crawler', '빙봇', '%bingbot%'),
      Yeti: value(
        'Yeti, yeti bot, naver (bot|crawler)',
        '네이버 봇, (네이버|) Yeti (봇|), 예티, 예티 봇, 네이버 크롤러',
        '%Yeti/%',
      ),
      Baiduspider: value('Baiduspider, baidu (bot|crawler)', '바이두 봇', '%Baiduspider%'),
      YandexBot: value('YandexBot', '얀덱스 봇', '%YandexBot%'),
      Applebot: value('Applebot', '애플봇', '%Applebot%'),
      Amazonbot: value('Amazonbot', '아마존봇', '%Amazonbot%'),
      GPTBot: value('GPTBot', 'GPTBot, GPT 봇', '%GPTBot%'),
      ClaudeBot: value('ClaudeBot', 'ClaudeBot, 클로드 봇', '%ClaudeBot%'),
      PerplexityBot: value('PerplexityBot', 'PerplexityBot, 퍼플렉시티 봇', '%PerplexityBot%'),
      Bytespider: value('Bytespider', 'Bytespider, 바이트스파이더', '%Bytespider%'),
      CCBot: value('CCBot, common crawl', 'CCBot', '%CCBot%'),
      AhrefsBot: value('AhrefsBot, ahrefs', 'AhrefsBot', '%AhrefsBot%'),
      SemrushBot: value('SemrushBot, semrush', 'SemrushBot', '%SemrushBot%'),
      Facebook: value(
        'Facebook crawler, facebookexternalhit, facebook bot',
        '페이스북 봇, 페이스북 (미리보기 봇|크롤러)',
        '%facebookexternalhit%',
      ),
      KakaoTalk: value(
        'KakaoTalk in-app browser, kakaotalk (in app|webview)',
        '카카오톡 인앱 브라우저, (카톡|카카오|카카오톡) (인앱|인앱 브라우저|웹뷰)',
        '%KAKAOTALK%',
      ),
      curl: value('curl', 'curl', 'curl/%'),
      Wget: value('Wget', 'Wget', 'Wget/%'),
      Python: value('Python, python requests', '파이썬', 'python-%', 'Python%'),
    },
  },
  bot: {
    column: 'verifiedBotCategory',
    ranks: 'userAgent',
    en: 'verified bot category, (bot|crawler) (category|type|kind), bots by (category|type)',
    ko: '확인된 봇 분류, (봇|크롤러) (분류|종류|유형|카테고리)',
    note: VERIFIED_ONLY,
    open: true,
    values: {
      search: value(
        'search engine crawler, search (engine bot|bot|crawler)',
        '검색 엔진 봇, 검색 (봇|크롤러), 검색 엔진 크롤러',
        'Search Engine Crawler',
      ),
      ai: value('AI crawler, AI (bot|scraper), LLM (bot|crawler)', 'AI 크롤러, AI 봇', ...AI_CATEGORIES),
      seo: value('SEO crawler, SEO bot', 'SEO 봇, SEO 크롤러', 'Search Engine Optimization'),
      monitoring: value('monitoring bot, uptime bot', '모니터링 봇', 'Monitoring & Analytics'),
      preview: value('link preview bot, preview bot', '미리보기 봇', 'Page Preview'),
    },
  },
  botScore: {
    column: 'botScore',
    type: 'number',
    absent: 0,
    among: Array.from({ length: 99 }, (_, index) => index + 1),
    en: 'bot score',
    ko: '봇 점수, 봇 스코어',
  },
  ja3: { column: 'ja3Hash', en: 'JA3 fingerprint, JA3, JA3 hash', ko: 'JA3 지문, JA3 (핑거프린트|해시)' },
  ja4: {
    column: 'ja4',
    en: 'JA4 fingerprint, JA4, JA4s, TLS fingerprint',
    ko: 'JA4 지문, (JA4|TLS) (지문|핑거프린트)',
  },
} satisfies Record<string, Dimension>;

/** Among firewall events, a bare "bot" means what a bot rule caught, so only traffic has these. */
export const botPhrases: Shorthand[] = [
  meaning('bot, crawler, spider', '봇, 크롤러', has('bot')),
  meaning('human, real (people|person|user|human), non bot', '실제 (사람|사용자|유저), 진짜 사람', {
    ...has('bot'),
    not: true,
  }),
  {
    en: '(bot|bots) (vs|versus) (human|people), (human|people) (vs|versus) (bot|bots)',
    ko: '봇 (대|vs) 사람, 사람 (대|vs) 봇',
    means: { share: [has('bot')] },
  },
  {
    en: '(top|which|what) (verified|) (bot|crawler)',
    ko: '(봇|크롤러) (순위|랭킹)',
    means: { where: [has('bot')], by: ['userAgent'] },
  },
];

/** Programs that are known by a word in their user agent. */
const PROGRAMS: [inUserAgent: string, en?: string, ko?: string][] = [
  ['Go-http-client', 'go http client'],
  ['HeadlessChrome', 'headless chrome', '헤드리스 크롬'],
  ['PostmanRuntime', 'postman', '포스트맨'],
  ['ChatGPT-User'],
  ['OAI-SearchBot'],
  ['meta-externalagent'],
  ...'okhttp axios node-fetch Scrapy sqlmap Nikto Nuclei zgrab PetalBot DuckDuckBot MJ12bot DotBot Slackbot Twitterbot UptimeRobot Pingdom'
    .split(' ')
    .map((name): [string] => [name]),
];

/** The networks that people call by name, with their main ASNs. An answer says the numbers back. */
const NETWORKS: [en: string, ko: string, ...asns: number[]][] = [
  ['AWS', 'AWS', 16_509, 14_618],
  ['GCP, google cloud', '구글 클라우드', 396_982],
  ['Azure', '애저', 8075],
  ['DigitalOcean', '디지털오션', 14_061],
  ['Hetzner', '헤츠너', 24_940],
  ['OVH', 'OVH', 16_276],
  ['Linode', '리노드', 63_949],
  ['Vultr', 'Vultr', 20_473],
  ['^KT', '케이티', 4766],
  ['^SKT', 'SK 텔레콤', 9644],
];

export const clientPhrases: Shorthand[] = [
  ...NETWORKS.map(([en, ko, ...asns]) => meaning(en, ko, is('asn', ...asns.map(String)))),
  ...PROGRAMS.map(([name, en = name, ko = name]) =>
    meaning(en, ko, { field: 'userAgent', op: 'contains', values: [name] }),
  ),
  meaning('verified bots, (verified|known|good) (bot|crawler)', '확인된 봇, (검증된|인증된) 봇', has('bot')),
  // In Korean, "abroad" is anywhere but Korea. English has no such home country.
  meaning('outside Korea', '해외, 국외, 외국, 해외발', isNot('country', 'KR')),
  meaning('the EU, EU, European Union', '유럽 연합, EU', is('country', ...EU)),
  meaning('Southeast Asia', '동남아, 동남아시아', is('country', ...'BN ID KH LA MM MY PH SG TH TL VN'.split(' '))),
  meaning('Greater China', '중화권', is('country', 'CN', 'HK', 'MO', 'TW')),
];
