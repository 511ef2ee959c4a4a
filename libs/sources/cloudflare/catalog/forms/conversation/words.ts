// Words that say too little to begin a conversation, and are plain after the right question.
import type { FollowUp } from '#libs/forms';
import type { Form } from '#libs/messages';
import { is } from '../datasets/declaration.ts';
import { SITE_NAMES } from '../datasets/referrers.ts';

type Parts = Omit<Form, 'of'>;
type Test = (last: Form) => boolean;

const after = (test: Test, en: string, ko: string, means: Parts): FollowUp => ({
  en,
  ko,
  means: (last) => (test(last) ? means : undefined),
});

const partsOf = ({ where = [], share = [], by = [], show = [] }: Form): string[] => [
  ...[...where, ...share].map(({ field }) => field),
  ...by,
  ...show,
];

/** Tests the last form's subject, and whether it has one of the given fields or measures. */
const about =
  (subject: string, ...parts: string[]): Test =>
  (last) =>
    last.of === subject && (parts.length === 0 || partsOf(last).some((part) => parts.includes(part)));

const hasValue =
  (field: string, value: string): Test =>
  ({ where = [] }) =>
    where.some((condition) => condition.field === field && !condition.not && condition.values.includes(value));

const isList: Test = ({ of }) => ['zones', 'records', 'rules', 'pageRules'].includes(of);
const isOfVisits: Test = (last) =>
  about('traffic')(last) && !about('traffic', 'agent', 'bot', 'userAgent', 'network', 'asn')(last);
const isOfLinks: Test = (last) =>
  isOfVisits(last) && (hasValue('status', '404')(last) || about('traffic', 'path', 'referrer')(last));

const traffic = [
  // After a crawler, "Bing" is another crawler.
  ...SITE_NAMES.map(({ en, ko, means }) => after(isOfVisits, en, ko, means)),
  after(
    isOfLinks,
    'where (are|do|did|were) (people|they|visitors|users) (coming|come) from',
    '어디 (서|에서|통해|통해서) (들어오~|오셨~|넘어오~)',
    { by: ['referrer'] },
  ),
  after(about('traffic'), '(from|) where in the world, where geographically', '어느 지역', { by: ['country'] }),
  after(about('traffic'), 'blocked, (got|get|were|was|been) blocked', '차단된, 막힌', {
    where: [is('action', 'block')],
  }),
  after(about('traffic'), 'erroring, errored', '에러 (난|나는|났~)', { where: [is('status', '5xx')] }),
  {
    en: '(everything|anything|) (underneath|beneath) (it|that|), (everything|anything) (below|under) (it|that), subpages, subpaths',
    ko: '(그|) 하위 (경로|페이지) (까지|도|포함)',
    means: ({ where = [] }: Form): Parts | undefined => {
      const path = where.find(({ field, op, not }) => field === 'path' && op === 'is' && !not);
      return path && { where: [{ ...path, op: 'startsWith' }] };
    },
  },
  after(about('traffic', 'method', 'status'), 'posts', 'POST', { where: [is('method', 'POST')] }),
  ...[1, 1.1, 1.2, 1.3].map((version) =>
    after(
      (last) => about('zones', 'minTls', 'tls13')(last) || about('traffic', 'tls')(last),
      `(on|using|use|uses|with|over) ${version.toFixed(1)}`,
      `${version.toFixed(1)} (으로|로|쓰는)`,
      { where: [is('tls', version)] },
    ),
  ),
  ...['1.0', '1.1'].map((version) =>
    after(about('traffic', 'httpVersion'), `(on|using|use|uses|with|over|) ${version}`, `${version} (으로|로|쓰는)`, {
      where: [is('httpVersion', `HTTP/${version}`)],
    }),
  ),
];

const firewall = [
  after(
    about('rules'),
    'fire~, trigger~, match~, trip~, catch~, caught, kick~ in, hits, (been|get|got|getting) hit',
    '걸리~, 걸린 (건수|횟수|거|적), 잡히~, 잡은, 잡았~, 발동, 발동하~, 발동되~, 매칭, 매칭되~, 탐지되~, 작동하~',
    {},
  ),
  after(about('rules'), 'each (1|of them)', '각각', { by: ['rule'] }),
  after(
    about('firewall'),
    'where (are|is|were|was|do|does|did) (they|those|these|it|that) (coming|come|) from, from where, where from',
    '어디서 (오~|들어오~)',
    { by: ['country'] },
  ),
  after(
    hasValue('action', 'challenge'),
    'pass rate, (percent|share|%) (passed|solved)',
    '통과 (율|률|비율), (통과한|푼) 비율',
    { show: ['solveRate'] },
  ),
  after(hasValue('action', 'challenge'), 'passed', '통과, 통과하~, 푼', { where: [is('action', 'solved')] }),
];

const LATEST: Parts = { order: { by: 'time', direction: 'desc' } };

const changes = [
  after(
    isList,
    'since when, (for|) how long (has|have) (it|that|they) been (like that|that way|like this|on|off|there|), when did (it|that) change',
    '언제부터, 언제부터 (그랬~|그런|이랬~|켜져 있~|꺼져 있~)',
    { show: ['time'], ...LATEST },
  ),
  after(isList, 'who did (it|that|this), who was (it|that), by whom', '누가 (그랬~|했~|한)', { show: ['actor'] }),
  after(about('changes'), 'revoked', '폐기 (된|한|)', { where: [is('action', 'delete')] }),
];

const rules = [
  after(
    (last) => hasValue('service', 'rateLimit')(last) || hasValue('status', '429')(last),
    '(the|our) limit, (the|our) limits',
    '한도, 제한 (값|기준), 기준치',
    { show: ['sentence'] },
  ),
];

const zones = [after(about('traffic', 'tls'), '(the|our|) (minimum|min)', '최소 버전', { show: ['minTls'] })];

const workerRequests = [
  after(about('workerRequests'), 'failed, errored, crashed, blew up, threw', '실패하~, 터지~, 죽은', {
    show: ['errors'],
  }),
  after(about('workerRequests'), '(percent|%|share) (failed|errored)', '(실패|에러) (는|가|) 몇 (퍼|프로|퍼센트|%)', {
    show: ['errorRate'],
  }),
];

const records = [
  after((last) => hasValue('type', 'TXT')(last) && Array.isArray(last.scope), 'SPF', 'SPF', {
    where: [{ field: 'content', op: 'contains', values: ['v=spf1'] }],
  }),
];

const SOONEST: Parts = { order: { by: 'expires', direction: 'asc' } };
const expiring = (subject: string): FollowUp[] => [
  after(
    about(subject),
    '(soonest|nearest|closest|most urgent|urgent) (first|), by urgency',
    '(만료|만료일|) (빠른|급한|임박한|가까운) (순|순서|거부터|것부터)',
    SOONEST,
  ),
];

export const FOLLOW_UPS: Record<string, FollowUp[]> = {
  traffic,
  firewall,
  changes,
  rules,
  zones,
  workerRequests,
  records,
  certificates: expiring('certificates'),
  originCertificates: expiring('originCertificates'),
  registrations: expiring('registrations'),
};
