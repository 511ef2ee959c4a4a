// The follow-ups that ask about requests.
import type { FollowUp } from '#libs/forms';
import type { Condition } from '#libs/messages';
import { has, is, isNot } from '../datasets/declaration.ts';
import { SITE_NAMES } from '../datasets/referrers.ts';
import { CACHE_HIT } from '../datasets/traffic-measures.ts';
import { about, after, either, hasValue, type Test } from './declaration.ts';

export const isTraffic = about('traffic');
/** After a crawler, "Bing" is another crawler and no referrer. */
const isOfVisits: Test = (last) =>
  isTraffic(last) && !about('traffic', 'agent', 'bot', 'userAgent', 'network', 'asn')(last);
const isOfLinks: Test = (last) =>
  isOfVisits(last) && either(hasValue('status', '404'), about('traffic', 'path', 'referrer'))(last);
const isOfGoodNews: Test = (last) =>
  isTraffic(last) &&
  (last.show ?? []).every((name) => ['requests', 'visits', 'visitors', 'pageViews'].includes(name)) &&
  !about('traffic', 'status', 'action')(last);

const EXTENSIONS = 'png jpg jpeg gif webp avif svg mp4 webm mp3 zip exe dmg apk woff2 php'.split(' ');

/** Where requests are from, and what they are for. */
export const ofRequests = (test: Test): FollowUp[] => [
  after(
    test,
    'from where, where from, (from|) where in the world, where (is|are) (it|he|they) (based|located), where geographically',
    '어느 지역',
    {
      by: ['country'],
    },
  ),
  after(test, 'source networks', '출발지 (네트워크|망)', { by: ['network'] }),
  after(
    test,
    'where (is|are) (it|that|they) (going|landing), wheres (it|that) going, what (are|were) they after, (doing|did) what',
    '어디로 (들어오~|가~|몰리~), 대상 (URL|경로)',
    { by: ['path'] },
  ),
  after(
    test,
    'aimed at, giving, individual, folks, readers, guys, actual',
    '사용자, 유저, 타겟, 타깃, 출발지, 부르~, 날리~, 들어오~, 돌아다니~, 돌아다녀',
    {},
  ),
];

const shareOf = (action: string, en: string, ko: string): FollowUp =>
  after(
    isTraffic,
    `(how much|what share|what percent|what %|what fraction) (of it|of that|of them|of those|) (got|gets|was|were|is|is being) ${en}`,
    `${ko} (비율|비중)`,
    { share: [is('action', action)] },
  );

const isItUsed = (setting: string, use: Condition): FollowUp =>
  after(
    about('zones', setting),
    '(what|how much) (share|percent|traffic|) (use|uses) it, (anyone|anybody) (actually|) (use|using) it, adoption',
    '(쓰는|사용|사용하는) (비율|비중), 사용률',
    { share: [use] },
  );

/** One kind of file has one content type, so its files take the place of that grouping. */
const filesEndingIn = (name: string): FollowUp => ({
  en: `${name}, ${name}s`,
  ko: `${name} 파일`,
  means(last) {
    const where: Condition[] = [{ field: 'path', op: 'endsWith', values: [`.${name}`] }];
    return isTraffic(last) ? { where, ...(last.by?.includes('contentType') && { by: ['path'] }) } : undefined;
  },
});

export const traffic: FollowUp[] = [
  ...ofRequests(isTraffic),
  ...SITE_NAMES.map(({ en, ko, means }) => after(isOfVisits, en, ko, means)),
  ...EXTENSIONS.map(filesEndingIn),
  after(
    isOfLinks,
    'where (are|do|did|were) (people|they|visitors|users) (coming from|come from|arrive from|arriving from|finding us|find us)',
    '어디 (서|에서|통해|통해서) (들어오~|오셨~|넘어오~|링크되~)',
    { by: ['referrer'] },
  ),
  after(either(hasValue('status', '404'), about('traffic', 'agent', 'pageViews')), 'links', '주소', {
    by: ['path'],
  }),
  after(about('traffic', 'status'), '(top|worst|biggest) (offenders|culprits)', '주범', { by: ['path'] }),
  after(
    about('traffic', 'hitRatio'),
    '(by|in|on) (bytes|bandwidth|volume), byte weighted',
    '(바이트|용량|전송량) (기준|기준으로)',
    { show: ['savings'] },
  ),
  after(about('traffic', 'savedBytes'), '(as|in) (a|) (percentage|percent|share|%)', '(비율|퍼센트) 로', {
    show: ['savings'],
  }),
  ...['expired', 'stale', 'revalidated'].map((name) =>
    after(about('traffic', 'cacheStatus'), name, name, { where: [is('cacheStatus', name)] }),
  ),
  // Those who "saw it on a phone" are not set against bots.
  after(isTraffic, 'people who', '(본|온|접속한|들어온|쓰는) 사람 만', {}),
  after(about('traffic', 'cacheStatus'), '(whats|what is) in', '안에 뭐 있~', { by: ['path'] }),
  after(isTraffic, 'size served, size sent', '나간 크기', { show: ['bytes'] }),
  after(
    either(about('rules', 'path'), about('pageRules', 'path'), about('records')),
    '(get|gets|got|been|was it|is it) (used|clicked|visited|followed), going there',
    '눌리~, 클릭되~, 몇 번 탔~',
    { show: ['requests'] },
  ),
  isItUsed('http3', is('httpVersion', 'HTTP/3')),
  isItUsed('ipv6', is('ipVersion', 'IPv6')),
  ...[1.2, 1.3].map((version) =>
    after(about('zones', 'minTls', 'tls13'), `(below|under|older than) ${version}`, `${version} (미만|밑|아래)`, {
      where: [{ field: 'tls', op: 'under', values: [version] }],
    }),
  ),
  after(isTraffic, '(only|just) (real|) people, (real|) people only', '사람만', {
    where: [{ ...has('bot'), not: true }],
  }),
  after(isTraffic, '(which|what) links', '(어떤|어느|무슨) 링크', { by: ['path'] }),
  after(isTraffic, '(which|what) sites (embed|link to) (it|that|them), (who is|whos) embedding', '유입 사이트 별', {
    by: ['referrer'],
  }),
  after(
    isTraffic,
    'how much (of it|of that|) (came|comes|was served|is served) (out of|from) (the|) cache',
    '캐시에서 나간 (비율|비중)',
    { share: [CACHE_HIT] },
  ),
  shareOf('block', 'blocked', '(차단된|막힌)'),
  shareOf('challenge', 'challenged', '챌린지 (받은|뜬|)'),
  after(
    hasValue('action', 'block'),
    '(get|got|made it|make it|slip|slipped) through',
    '(안 막히고|) (통과하~|뚫리~|뚫고 들어오~)',
    { where: [isNot('action', 'block')] },
  ),
  after(isTraffic, 'erroring, errored, failed, failing', '실패한', { where: [is('status', '5xx')] }),
  after(about('traffic', 'method', 'status'), 'posts', 'POST', { where: [is('method', 'POST')] }),
  after(about('traffic', 'hitRatio', 'cacheStatus'), 'missing', '미스 (나~|난)', {
    where: [is('cacheStatus', 'miss')],
  }),
  after(
    isTraffic,
    'is (it|that) (being|getting|) cached, are they (being|getting|) cached',
    '캐시 (는|를|) (타고 있~|되고 있~|잘 타~)',
    { show: ['requests'], by: ['cacheStatus'] },
  ),
  after(isOfGoodNews, '(was|did) best', '(제일|가장) 잘 나온', { order: { direction: 'desc' } }),
  {
    en: '(everything|anything|) (underneath|beneath) (it|that|), (everything|anything) (below|under) (it|that), subpages, subpaths',
    ko: '(그|) 하위 (경로|페이지) (까지|도|포함)',
    means({ where = [] }) {
      const path = where.find(({ field, op, not }) => field === 'path' && op === 'is' && !not);
      return path && { where: [{ ...path, op: 'startsWith' }] };
    },
  },
  ...[1, 1.1, 1.2, 1.3].map((version) =>
    after(
      about('zones', 'minTls', 'tls13'),
      `(connect~|) (on|using|use|uses|with|over) ${version.toFixed(1)}`,
      `${version.toFixed(1)} (으로|로|쓰는)`,
      { where: [is('tls', version)] },
    ),
  ),
  after(
    about('zones', 'minTls'),
    '(connect~|) (on|using|use|uses|with|over|) 1.0 (or|and|/) 1.1',
    '1.0 (이나|이랑|/) 1.1',
    { where: [is('tls', 1, 1.1)] },
  ),
  ...['1.0', '1.1'].map((version) =>
    after(about('traffic', 'httpVersion'), `(on|using|use|uses|with|over) ${version}`, `${version} (으로|로|쓰는)`, {
      where: [is('httpVersion', `HTTP/${version}`)],
    }),
  ),
];
