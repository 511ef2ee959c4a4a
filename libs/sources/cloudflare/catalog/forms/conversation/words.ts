// Words that say too little to begin a conversation, and are plain after the right question.
import type { FollowUp } from '#libs/forms';
import type { Form } from '#libs/messages';
import { is } from '../datasets/declaration.ts';
import { settingFields } from '../resources/zones.ts';
import { about, after, either, hasValue, LATEST } from './declaration.ts';
import { firewall, firewallEvents } from './firewall-words.ts';
import { changes } from './history-words.ts';
import { traffic } from './traffic-words.ts';

const isOfWorker = either(about('workerRequests'), about('workers'), about('workerRoutes'), about('deployments'));

const rules = [
  after(about('lists'), '(which|what) zones use (it|that), where is (it|that) used', '어디서 쓰~, 어느 존에서 쓰~', {
    scope: 'all',
  }),
  after(about('firewall', 'rule'), '(match|matches|matching) on', '매칭 조건', { show: ['expression'] }),
  after(
    about('rules'),
    'when (was|were) (it|that|they|those) (last|) (edited|changed|modified|updated)',
    '(마지막으로|) 언제 (수정됐~|수정된|수정했~)',
    { show: ['modified'] },
  ),
  after(
    either(hasValue('service', 'rateLimit'), hasValue('status', '429')),
    '(the|our) (limit|limits)',
    '한도, 리밋, 제한 (값|기준), 기준치, (룰|규칙) 설정값',
    { show: ['sentence'] },
  ),
];

/** After the changes to one setting, "what is it now?" asks for the setting. */
const presentValue: FollowUp = {
  en: '(is|) it (set to|on|at|) now, current (value|setting)',
  ko: '(지금|현재) (은|는|) (뭘로|뭐로|어떻게) (돼|되어) 있~, (지금|현재) (은|는|) 뭐야, (지금|현재) 값',
  means({ of, where = [] }) {
    const targets = of === 'changes' ? where.find(({ field }) => field === 'target')?.values : undefined;
    const show = settingFields(targets?.map(String) ?? []);
    return show.length > 0 ? { show } : undefined;
  },
};

const isItOn = (dimension: string, setting: string): FollowUp =>
  after(
    about('traffic', dimension),
    'is (it|that) (even|) (turned on|turned off|enabled|disabled)',
    '설정은 (켜져|꺼져) 있~',
    { show: [setting] },
  );

const zones = [
  presentValue,
  isItOn('httpVersion', 'http3'),
  isItOn('ipVersion', 'ipv6'),
  after(about('zones', 'sslMode'), 'TLS', 'TLS', { show: ['minTls'] }),
  after(about('zones', 'hsts', 'hstsMaxAge'), '(include~|cover~|) subdomains', '(서브|하위) 도메인 (포함|)', {
    show: ['hstsSubdomains'],
  }),
  after(about('traffic', 'tls'), '(the|our|) (minimum|min)', '최소 버전', { show: ['minTls'] }),
  after(about('zones', 'sslMode'), 'mode', '모드', { show: ['sslMode'] }),
  after(about('zones', 'sslMode'), '(by|per) mode', '모드 별 (로|)', { by: ['sslMode'] }),
  after(
    about('traffic', 'httpVersion'),
    '(h3|HTTP/3) (even|) (enabled|turned on)',
    '(h3|HTTP/3) (설정|) (은|는|) 켜져 있~',
    {
      show: ['http3'],
    },
  ),
];

const isOfText = (last: Form): boolean => hasValue('type', 'TXT')(last) && Array.isArray(last.scope);

const records = [
  after(isOfText, 'SPF', 'SPF', { where: [{ field: 'content', op: 'contains', values: ['v=spf1'] }] }),
  after(about('records'), 'cloud', '구름', {}),
  after(about('records'), 'grey, gray', '회색', { where: [is('proxied', 'off')] }),
  after(about('records'), 'orange', '주황색', { where: [is('proxied', 'on')] }),
];

const dnsQueries = [
  after(
    about('dnsQueries'),
    'what (were|are) they (looking|asking) (for|up), for what',
    '(뭐|뭘) (찾다가|조회하다가|찾는|찾았~|물어보~) (난|나는|생긴|)',
    { by: ['name'] },
  ),
  after(about('dnsQueries'), '(by|per|top) (qname|qnames)', 'qname 별', { by: ['name'] }),
  after(about('dnsQueries'), 'looked up', '찾는, 찾은', {}),
];

const workerRequests = [
  after(
    about('workerRequests', 'errors', 'errorRate'),
    'what (kind|kinds|type|sort) (of errors|)',
    '(에러|오류|) (종류|유형) 별, (무슨|어떤) (에러|오류)',
    { show: ['requests'], by: ['outcome'] },
  ),
  after(isOfWorker, 'run, ran, traffic, get (called|used|hit)', '돌았~, 트래픽', { show: ['requests'] }),
  after(isOfWorker, 'erroring, failing, failed, errored, crashed, blew up, threw', '실패하~, 터지~, 죽은', {
    show: ['errors'],
  }),
  after(isOfWorker, '(percent|%|share) (failed|errored)', '(실패|에러) (는|가|) 몇 (퍼|프로|퍼센트|%)', {
    show: ['errorRate'],
  }),
  after(
    about('workerRequests', 'errors'),
    '(as|by|in) (a|) (rate|ratio|share|percent|percentage|percentages|%), rate, percentage',
    '비율, 퍼센트, 백분율',
    { show: ['errorRate'] },
  ),
  after(about('workerRequests', 'errors'), 'out of how many (requests|invocations|)', '전체 몇 건 중', {
    show: ['errors', 'requests'],
  }),
];

const deployments = [
  after(isOfWorker, 'when did (it|that) (last|) (ship|go out), last (ship|shipped)', '언제 (올라갔~|올렸~)', {
    show: ['time'],
    ...LATEST,
  }),
  after(isOfWorker, 'who (last|) (pushed|shipped)', '누가 (올린|올렸~)', { show: ['author'] }),
];

const workerRoutes = [
  after(
    isOfWorker,
    'what routes is (it|that) on, where is (it|that) (routed|mounted)',
    '(어느|어떤|무슨) 경로에 (붙어|걸려|물려) 있~',
    { show: ['pattern'] },
  ),
];

const bucketOperations = [
  ...['A', 'B'].map((name) =>
    after(about('bucketOperations', 'priceClass'), `^${name}`, `^${name} (는|도)`, { where: [is('priceClass', name)] }),
  ),
  after(about('bucketOperations'), '(by|per) (type|kind|operation)', '(종류|유형|작업) 별', { by: ['operation'] }),
  after(about('bucketOperations'), 'deletes, deletions', '삭제, 삭제 요청', {
    where: [is('operation', 'DeleteObject')],
  }),
  after(about('bucketOperations'), '(which|what|what kind of) operations', '(어떤|무슨|어느) (작업|요청)', {
    by: ['operation'],
  }),
];

const storage = [after(either(about('storage'), about('buckets')), 'how (fast|quickly)', '얼마나 빨리', {})];

const expiring = (subject: string): FollowUp[] => [
  after(
    about(subject),
    '(soonest|nearest|closest|most urgent|urgent) (first|), by urgency, (expires|expire|runs out|run out) (first|soonest|next)',
    '(만료|만료일|) (빠른|급한|임박한|가까운) (순|순서|거부터|것부터), (제일|가장|) 먼저 (만료되~|끝나~)',
    { order: { by: 'expires', direction: 'asc' } },
  ),
];

const ofCertificates = (subject: string): FollowUp[] => [
  ...expiring(subject),
  after(about(subject), '(other|what other|which) names', '(어떤|어느|무슨) 호스트 용', { show: ['hosts'] }),
];

export const FOLLOW_UPS: Record<string, FollowUp[]> = {
  traffic,
  firewall,
  firewallEvents,
  changes,
  rules,
  zones,
  records,
  dnsQueries,
  workerRequests,
  deployments,
  workerRoutes,
  storage,
  bucketOperations,
  certificates: ofCertificates('certificates'),
  originCertificates: ofCertificates('originCertificates'),
  registrations: expiring('registrations'),
};
