// What people say when they ask who changed what.
import type { Shorthand, Words } from '#libs/forms';
import type { Condition } from '#libs/messages';
import { has, is, meaning } from '../../datasets/declaration.ts';
import { settingWords } from '../../resources/zones.ts';
import { FAMILY_RULES, inFamilies, SECURITY, WAF } from '../rules/families.ts';

const CHANGED = '(changed|modified|edited|touched|altered|updated|tweaked|messed with|reconfigured)';
const CHANGE = '(change|modify|edit|touch|alter|update|tweak|mess with|reconfigure)';
const A_ZONE = '(a|any|the) (zone|domain)';
// A stem would also match an order such as 바꿔 (change it), so these are the past forms alone.
const CHANGED_KO = '(바꿨~|바꿈|변경했~|변경함|수정했~|수정함|건드렸~|건들었~|건드림|만짐|만졌~|손댔~|고쳤~|편집했~)';

/** The ways to ask who did something, from the verb's plain and past forms. */
function whoDid(plain: string, past: string): string {
  return `(who|who has|who last|has anyone|has someone|anyone|someone) ${past}, did (anyone|someone|anybody|somebody) ${plain}`;
}

export const SUBJECT: Words = {
  en: `changes, audit entries, audit entry, audit (log|trail|history|event|record), audit log (entry|entries), change, changed,
    change (log|history), (config|configuration|setting|settings) change, recent change, modifications, edits, touched,
    (modification|edit) history, (account|admin|user|dashboard) activity (log|), activity log, ${whoDid(CHANGE, CHANGED)},
    (changing|editing|touching|messing with), last (person|one|user) (to ${CHANGE}|who ${CHANGED}), who (did|made) (what|the change|changes), who (set|put|flipped|toggled|lowered|raised|bumped), history of, (git|) blame, audit (actor|user),
    (deployed or changed|changed or deployed), (deploys|deployments) (and|or) changes, changes (and|or) (deploys|deployments),
    (did|do|done|doing) (in|on) (cloudflare|CF|the dashboard), change timeline, timeline of changes`,
  ko: `변경 사항, 감사 로그, 감사 (기록|이력|내역), (오딧|어딧|오디트) 로그, (설정|) (변경|수정) (history|이력|내역|기록|사항|로그|내용|히스토리|건),
    (작업|활동) (이력|내역|기록|로그), (누가|언제|뭐|뭘|누가 뭐|누가 뭘) ${CHANGED_KO}, 바뀌~, 바꼈~, 변경되~, 달라진,
    (바꾼|변경한|수정한|건드린|건든|만진|손댄|고친) (거|것|게|내용|),
    누가 (변경|수정|작업|설정|작업했~|설정했~), (작업|설정) 한 사람, 변경점, (마지막|최근) 변경, 수정자, 변경자,
    변경 타임라인, 배포 (나|랑|및|와|하고) 변경 (사항|이력|내역|된 거|된 게|), 변경 (이나|이랑|및|과|하고) 배포 (이력|내역|된 거|된 게|),
    (배포되거나|배포됐거나|배포했거나) (바뀐|변경된|바꾼) (거|게|것|)`,
};

export const ACTIONS: Record<string, Words> = {
  create: {
    en: 'create, created, creation, added, addition',
    ko: '생성, 추가, (생성|추가|등록) (된|한|됐~|했~), 만든, 만들었~, 만들어진, 새로 생긴',
  },
  update: { en: 'update', ko: '수정' },
  delete: {
    en: 'delete, deleted, deletion, removed, removal',
    ko: '삭제, (삭제|제거) (된|한|됐~|했~), 지운, 지웠~, 지워진, 지워졌~, 없앤',
  },
  view: { en: 'viewing, viewed', ko: '열람' },
  login: { en: 'login, sign in, (logged|signed) (in to|into)', ko: '로그인, 로그인하~' },
};

export const RESULTS: Record<string, Words> = {
  success: { en: 'success, successful, succeeded', ko: '성공, 성공하~' },
  failure: { en: 'failure, failed', ko: '실패, 실패하~' },
};

/** The kinds of thing that have one name in both versions of the log. Others keep Cloudflare's own word. */
export const KINDS: Record<string, Words> = {
  dns_record: { en: 'DNS record, DNS, record, DNS (entry|setting|config)', ko: 'DNS 레코드, DNS, 레코드, DNS 설정' },
  zone_setting: { en: 'setting, zone setting', ko: '존 설정' },
  ruleset: { en: 'rule, ruleset', ko: '규칙, 룰, 룰셋' },
  purge: { en: 'cache purge, purge', ko: '캐시 퍼지, 퍼지' },
  zone: { en: 'zone itself', ko: '존 자체' },
  bucket: { en: 'R2 bucket, bucket, R2', ko: 'R2 버킷, 버킷' },
  page_rule: { en: 'Page Rule', ko: '페이지 규칙, 페이지 룰' },
  worker_route: { en: 'Worker route, route', ko: '워커 라우트, 라우트' },
  worker: { en: 'Worker, worker script', ko: '워커' },
  pool: { en: 'pool, (load balancer|LB|origin) pool', ko: '풀, (로드 밸런서|LB|오리진) 풀' },
  load_balancer: { en: 'load balancer, LB', ko: '로드 밸런서' },
  list: { en: 'custom list, IP list', ko: '사용자 지정 목록, IP 리스트' },
  tunnel: { en: 'tunnel', ko: '터널' },
  certificate: { en: 'certificate, (SSL|TLS|) (certificate|cert)', ko: '인증서' },
  deployment: { en: 'deployment, deploy', ko: '배포' },
  token: { en: 'account-owned API token', ko: '계정 소유 API 토큰' },
  email_route: { en: 'email route, email (routing|forwarding) (rule|)', ko: '이메일 라우팅, 메일 (라우팅|포워딩)' },
};

const becomes = (value: string): Condition => ({ field: 'after', op: 'contains', values: [value] });

export const NAMES: Shorthand[] = [
  {
    en: 'rollback command, (roll back|revert) command',
    ko: '롤백 명령, 롤백 (명령어|커맨드)',
    means: { where: [has('rollback')], show: ['rollback'] },
  },
  {
    en: '(point|pointed|pointing) (to|at) (before|previously|originally), used to point (to|at|)',
    ko: '(원래|전에|이전에|예전에) (는|) 어디 (를|로|) (가리켰~|바라봤~|연결돼 있었~)',
    means: { where: [is('kind', 'dns_record')], show: ['before'] },
  },
  {
    en: 'before it (got changed|was changed|changed), before the (last|) change',
    ko: '(바뀌기|변경|바꾸기|변경하기|수정) 전 (값|)',
    means: { show: ['before'] },
  },
  meaning(
    whoDid('(turn on|switch on|enable|activate)', '(turned on|switched on|enabled|activated)'),
    '누가 (켜~|활성화하~), (켠|활성화한) 사람, 언제 (켰~|켜졌~|켠)',
    is('switched', 'on'),
  ),
  meaning(
    whoDid('(turn off|switch off|disable|deactivate)', '(turned off|switched off|disabled|deactivated)'),
    '누가 (끄~|비활성화하~), (끈|비활성화한) 사람, 언제 (껐~|꺼졌~|끈)',
    is('switched', 'off'),
  ),
  { en: whoDid('(turn|switch)', '(turned|switched)'), ko: '누가 전환했~', means: {} },
  meaning(
    whoDid('(delete|remove)', '(deleted|removed)'),
    '누가 (지우~|삭제|삭제하~|없애~|날리~), (지운|삭제한) 사람, 삭제 (된|) (이력|내역|기록)',
    is('action', 'delete'),
  ),
  meaning(
    whoDid('(create|add)', '(created|added)'),
    `누가 (만들~|추가|추가하~|생성|생성하~|등록하~|넣~), (만든|추가한|생성한|등록한) 사람,
      (생성|추가) (이력|내역|기록)`,
    is('action', 'create'),
  ),
  meaning(
    `${whoDid('purge', 'purged')}, ${whoDid('(purge|clear|flush) (the|) cache', '(purged|cleared|flushed) (the|) cache')},
      (cache|) purge (history|log), purges,
      (last|latest|recent) (cache|) purge, cache (last|) (purged|cleared|flushed), cache purges, (what|which) (URLs|files|) (were|was|got) purged`,
    `(캐시|) 퍼지 (이력|내역|기록|로그), 누가 (캐시|) (퍼지|퍼지하~), (캐시|) 퍼지 (한|된),
      캐시 (누가|언제) (비웠~|날렸~|지웠~|날림|비움), 누가 캐시 (비웠~|날렸~|지웠~), 캐시 (비운|날린|지운) (사람|기록|이력),
      캐시 삭제 (이력|내역|기록)`,
    is('kind', 'purge'),
  ),
  meaning(
    'who (unproxied|grey clouded|gray clouded)',
    '누가 회색 구름으로 바꿨~',
    is('kind', 'dns_record'),
    is('switched', 'off'),
  ),
  meaning('who paused', '누가 (일시 중지|일시 정지|pause) (했~|한|시켰~)', is('kind', 'zone'), becomes('paused: true')),
  meaning(
    '(API|) tokens (were|) (created|issued|added), new API tokens, API token creation',
    '(API|) 토큰 (생성|발급) (된|한|) (이력|내역|기록), (생성|발급) (된|한) API 토큰',
    is('kind', 'token'),
    is('action', 'create'),
  ),
  meaning(
    '(API|) tokens (were|) (deleted|revoked), (deleted|revoked) API tokens',
    '(API|) 토큰 (삭제|폐기) (된|한|) (이력|내역|기록), (삭제|폐기) (된|한) API 토큰',
    is('kind', 'token'),
    is('action', 'delete'),
  ),
  meaning(
    'who (logged|signed) (in|into|in to), (dashboard|account) (login|sign in), who (logged|signed) (in|on)',
    '누가 로그인했~, (대시보드|계정) 로그인 (이력|내역|기록)',
    is('action', 'login'),
  ),
  meaning(
    `${whoDid(`(delete|remove) ${A_ZONE}`, `(deleted|removed) ${A_ZONE}`)}, (deleted|removed) (zone|domain), (zone|domain) (deleted|removed|deletion)`,
    `(존|도메인) (삭제|제거) (된|한|) (이력|내역|기록|사람), (삭제된|지워진) (존|도메인),
      누가 (존|도메인) (삭제했~|지웠~)`,
    is('kind', 'zone'),
    is('action', 'delete'),
  ),
  meaning(
    whoDid(`(add|create) ${A_ZONE}`, `(added|created) ${A_ZONE}`),
    `(존|도메인) (추가|생성) (된|한|) (이력|내역|기록|사람), 누가 (존|도메인) (추가했~|등록했~),
      존 (언제|) 누가 (추가한|추가했~)`,
    is('kind', 'zone'),
    is('action', 'create'),
  ),
];

export const PHRASES: Shorthand[] = [
  ...FAMILY_RULES,
  ...settingWords().map(({ id, en, ko }) => meaning(en, ko, is('target', id))),
  meaning(
    'through opsgate, (by|via|with|from) opsgate',
    'opsgate (로|가|에서|통해) (한|바꾼|)',
    is('actor', 'opsgate'),
  ),
  meaning('turned on, switched on, enabled, we (turn on|enable)', '켰~, 켠, 켜졌~', is('switched', 'on')),
  meaning('turned off, switched off, disabled, we (turn off|disable)', '껐~, 끈, 꺼졌~', is('switched', 'off')),
  meaning('to (full|) strict', '(풀|) (스트릭트|strict) (로|으로)', is('target', 'ssl'), becomes('strict')),
  meaning(
    'full (cache|) purge, whole zone purge, purged everything, (last|latest|a) purge everything',
    '전체 (캐시|) 퍼지, 캐시 전체 퍼지, 전체 (캐시|) 퍼지 (한|된)',
    is('kind', 'purge'),
    becomes('purge_everything: true'),
  ),
  meaning('to flexible', '(플렉시블|flexible) (로|으로)', is('target', 'ssl'), becomes('flexible')),
  meaning('(via|through|using|with|by) (an|) API token', 'API 토큰으로', has('token')),
  meaning('Terraform token, (by|via|through|did) terraform', '(terraform|테라폼) (토큰|으로)', {
    field: 'token',
    op: 'contains',
    values: ['terraform'],
  }),
  meaning('WAF, WAF (setting|config|configuration)', 'WAF 설정, 웹 방화벽 (설정|), 와프', inFamilies(...WAF)),
  meaning('firewall (setting|config|configuration|)', '방화벽 (설정|)', inFamilies(...SECURITY)),
  meaning('redirect', '리다이렉트 (설정|), 리디렉션', inFamilies('redirect')),
  meaning('rate limit, rate limiting', '레이트 리밋 (설정|), 속도 제한', inFamilies('rateLimit')),
  meaning('proxy, orange cloud', '프록시, 주황 구름', is('kind', 'dns_record')),
  {
    en: 'previously, originally, before ?, before (on|for), used to be, (previous|old|earlier|former) setting',
    ko: '(원래|전에|이전에|예전에|그 전에) (는|) (뭐였~|어땠~|뭐로 돼 있었~), (이전|예전|기존|원래) 설정 (값|)',
    means: { show: ['before'] },
  },
];

export const FILLER: Words = {
  en: `stuff, things, anything, everything, something, made, recent, recently, lately, in cloudflare, account, activity,
    updated, modified, edited, touch, logged, recorded, done, config, configuration`,
  ko: '최근, 설정, 클플, 클라우드플레어, 계정, 작업, 누른, 돌린, 돌렸~, 실행한, 수정되~, 남은, 남아 있~',
};

/** Members are never read, and the log does not tell people from their scripts. */
export const UNANSWERED: Words = {
  en: '(to|from) (the|our) (Cloudflare|CF|) account, was (anyone|someone) (added|removed), by (people|a person), who (is using|uses), (who is|whos|who has|who) got',
  ko: '사람이 (한|직접), 계정에 (추가된|초대된) 사람, 배포하고 (뭐|뭐가|나서)',
};
