// Words that say too little to begin a conversation, and are plain after the right question.
import type { FollowUp } from '#libs/forms';
import type { Form } from '#libs/messages';
import { is } from '../datasets/declaration.ts';
import { settingFields } from '../resources/zones.ts';
import { about, after, either, hasValue, type Parts } from './declaration.ts';
import { firewall, firewallEvents, traffic } from './event-words.ts';

const LATEST: Parts = { order: { by: 'time', direction: 'desc' } };
const isList = either(about('zones'), about('records'), about('rules'), about('pageRules'));
const isOfWorker = either(about('workerRequests'), about('workers'), about('workerRoutes'), about('deployments'));

const changes = [
  after(
    isList,
    'since when, (for|) how long (has|have) (it|that|they) been (like that|that way|like this|on|off|there|)',
    '언제부터, 언제부터 (그랬~|그런|이랬~|켜져 있~|꺼져 있~|켜진|꺼진)',
    { show: ['time'], ...LATEST },
  ),
  after(isList, 'who did (it|that|this), who was (it|that), by whom', '누가 (그랬~|했~|한)', { show: ['actor'] }),
  after(isList, 'what was it before, what did it (use|used) to be', '(그 전|원래|이전) (엔|에는|은|는) 뭐였~', {
    show: ['before'],
  }),
  {
    en: '(anyone|anybody|someone|who) else, other people',
    ko: '(또|다른) (누가|누구), 다른 사람 (이|은|)',
    means({ of, where = [] }: Form): Parts | undefined {
      const actor = where.find(({ field, not }) => field === 'actor' && !not);
      return of === 'changes' && actor ? { where: [{ ...actor, not: true }] } : undefined;
    },
  },
  after(isList, 'who (turned|switched) (it|that|them) on', '켠 사람은, 누가 (켰~|켠)', {
    where: [is('switched', 'on')],
    show: ['actor'],
  }),
  after(isList, 'who (turned|switched) (it|that|them) off', '끈 사람은, 누가 (껐~|끈)', {
    where: [is('switched', 'off')],
    show: ['actor'],
  }),
  ...['on', 'off'].map((state) =>
    after(
      isList,
      `when (was|were) (it|that|they) (turned|switched) ${state}`,
      state === 'on' ? '언제 (켰~|켠), 언제부터 켜지~' : '언제 (껐~|끈), 언제부터 꺼지~',
      {
        where: [is('switched', state)],
        show: ['time'],
      },
    ),
  ),
  after(
    isList,
    '(who|whos) (last|) (touched|edited|modified) (it|that|them|) (last|)',
    '(마지막으로|) (수정한|바꾼|고친|건드린) 사람 (이|은|) (누구야|누구예요|누군데|)',
    { show: ['actor'], ...LATEST },
  ),
  after(about('buckets', 'public'), 'who (opened|exposed) (it|that|them)', '누가 (열었~|연|공개했~)', {
    show: ['actor'],
  }),
  after(about('buckets', 'public'), 'how long has (it|that) been (open|public)', '언제부터 (열려 있~|공개였~)', {
    show: ['time'],
  }),
  after(isList, 'history', '히스토리', {}),
  after(about('changes'), 'revoked', '폐기 (된|한|)', { where: [is('action', 'delete')] }),
  after(
    about('changes'),
    'before / after, from what, what (exactly|) did (they|he|she) change, what exactly changed, what was it before',
    '뭐가 어떻게, 바뀐 값, (뭘|뭐|뭐가) (바꾼|바뀐|수정한) (건데|거야|건가)',
    {
      show: ['difference'],
    },
  ),
  after(
    hasValue('kind', 'purge'),
    '(which|what) (URLs|files|paths)',
    '(어떤|어느|무슨) (URL|파일|경로) (날렸~|퍼지했~|)',
    {
      show: ['difference'],
    },
  ),
  after(about('changes'), 'tally', '한 (것|거|건), 작업한 (것|거|건)', {}),
];

const rules = [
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
    '한도, 제한 (값|기준), 기준치, (룰|규칙) 설정값',
    { show: ['sentence'] },
  ),
];

/** After the changes to one setting, "what is it now?" asks for the setting. */
const presentValue: FollowUp = {
  en: '(what is|whats) it (set to|on|at|) now, (what is|whats) the current (value|setting), current (value|setting)',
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
