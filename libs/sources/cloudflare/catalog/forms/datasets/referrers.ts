// The sites that people name as a source of visits. Each stands for its hosts, which an answer says back.
import type { Shorthand } from '#libs/forms';
import { is, isNot, meaning } from './declaration.ts';

const SITES: [en: string, ko: string, ...domains: string[]][] = [
  ['google', '구글', 'google.com', 'google.co.kr'],
  ['naver', '네이버', 'naver.com'],
  ['daum', '다음 검색', 'daum.net'],
  ['kakao', '카카오', 'kakao.com'],
  ['bing', '빙', 'bing.com'],
  ['instagram|insta', '인스타그램|인스타', 'instagram.com'],
  ['facebook', '페이스북|페북', 'facebook.com'],
  ['youtube', '유튜브', 'youtube.com'],
  ['linkedin', '링크드인', 'linkedin.com', 'lnkd.in'],
  ['twitter', '트위터', 'twitter.com', 'x.com', 't.co'],
  ['pinterest', '핀터레스트', 'pinterest.com'],
  ['reddit', '레딧', 'reddit.com'],
  ['hacker news|HN', '해커 뉴스', 'news.ycombinator.com'],
  ['product hunt', '프로덕트 헌트', 'producthunt.com'],
  ['pinterest', '핀터레스트', 'pinterest.com'],
  ['tiktok', '틱톡', 'tiktok.com'],
  ['chatgpt', '챗지피티', 'chatgpt.com'],
];

const hostsOf = (domains: string[]): string[] => domains.flatMap((domain) => [domain, `*.${domain}`]);

const hostsOfSites = (...names: string[]): string[] =>
  hostsOf(SITES.flatMap(([en, , ...domains]) => (names.includes(en) ? domains : [])));

export const SITE_NAMES = SITES.map(([en, ko, ...domains]) =>
  meaning(`(${en})`, `(${ko})`, is('referrer', ...hostsOf(domains))),
);

const bySite = SITES.flatMap(([en, ko, ...domains]) => [
  meaning(
    `(minus|excluding|except|without|other than) (${en})`,
    `(${ko}) (유입|) (빼고|제외)`,
    isNot('referrer', ...hostsOf(domains)),
  ),
  meaning(
    `(from|via|referred by) (${en}) (search|), (${en}) (referral|referrer|traffic|visitor|send~|sent|bring~|brought|drive~|drove)`,
    `(${ko}|${en}) (검색|) (에서|에서 넘어온|유입|타고|통해|통해서|검색으로|리퍼러)`,
    is('referrer', ...hostsOf(domains)),
  ),
]);

export const referrerPhrases: Shorthand[] = [
  ...bySite,
  meaning(
    'search traffic, (search|organic|organic search) (traffic|visit|visitor), from search engines',
    '검색 유입, 검색 (엔진|) (으로|타고) (들어온|유입된), 검색 트래픽',
    is('referrer', ...hostsOfSites('google', 'naver', 'daum', 'bing')),
  ),
];
