// Changes that people ask for and opsgate never makes. Each answer says what can be done instead.
import type { Phrase } from '#libs/base';
import type { Impossible, Said } from '#libs/understanding';
import { REASONS } from '../../forbidden.ts';
import { isPrefix, pathIn } from './places.ts';

const EDIT = 'set|change|switch|raise|lower';
const ANY = `${EDIT}|create|delete|take|operate|halt|attach|rollBack|route|expire|refresh`;
/** With one of these, the order may be one that a recipe or a program can plan, such as a rule about a header. */
const POSSIBLE = 'type record cache purge rule mode limit redirect setting sslMode underAttack developmentMode';

function cannot(what: Phrase, instead: Phrase): Phrase {
  return {
    en: `opsgate cannot ${what.en}, and no option allows it. ${instead.en}`,
    ko: `opsgate는 ${what.ko} 수 없으며, 이를 허용하는 옵션도 없습니다. ${instead.ko}`,
  };
}

const dashboard = (en: string, ko: string): Phrase => ({
  en: `Use the Cloudflare dashboard for that. I can ${en}.`,
  ko: `Cloudflare 대시보드를 이용해 주세요. ${ko} 수 있습니다.`,
});

const OTHER_SETTING = cannot(
  { en: 'change that setting', ko: '그 설정을 변경할' },
  dashboard(
    'change the SSL mode, the minimum TLS version, TLS 1.3, Always Use HTTPS, Automatic HTTPS Rewrites, HTTP/3, Under Attack mode and development mode',
    'SSL 모드, 최소 TLS 버전, TLS 1.3, 항상 HTTPS 사용, 자동 HTTPS 재작성, HTTP/3, Under Attack 모드, 개발 모드는 변경할',
  ),
);
export const DELETE: Phrase = {
  en: `${REASONS.delete.en} I can show what is there now.`,
  ko: `${REASONS.delete.ko} 현재 상태는 보여 드릴 수 있습니다.`,
};
const LATER_END: Phrase = {
  en: 'opsgate cannot wait for a later time, so nothing was planned. Say "undo" when it is due. A block, a rate limit or a mode can also be asked for with a length, such as "for 2h", and then ends by itself.',
  ko: 'opsgate는 변경을 예약할 수 없어 아무것도 계획하지 않았습니다. 필요한 때에 "되돌려줘"라고 해 주세요. 차단, 레이트 리밋, 모드는 "2시간 동안"처럼 길이를 정해 요청하면 스스로 끝납니다.',
};
const ALLOW = cannot(
  { en: 'put an address on an allow list, or edit a list', ko: 'IP를 허용 목록에 넣거나 목록을 수정할' },
  dashboard(
    'show what blocked an address, and lift a block of my own',
    '무엇이 그 IP를 차단했는지 보여 드리고, 제가 건 차단은 해제할',
  ),
);
const SILENCE = cannot(
  { en: 'silence an alert or end a silence', ko: '알림을 음소거하거나 음소거를 해제할' },
  { en: 'Use Alertmanager or Grafana for that.', ko: 'Alertmanager나 Grafana를 이용해 주세요.' },
);
const WORKER = cannot(
  { en: 'change, deploy or roll back a Worker or a Pages project', ko: 'Worker나 Pages 프로젝트를 변경, 배포, 롤백할' },
  dashboard("show a Worker's deployments and errors", 'Worker의 배포 이력과 오류는 보여 드릴'),
);
const ACCESS = cannot(
  { en: 'change members, tokens or plans', ko: '멤버, 토큰, 요금제를 변경할' },
  dashboard('show the audit log of such changes', '관련 변경 이력은 감사 로그로 보여 드릴'),
);
const MAIL = cannot(
  { en: 'change Email Routing', ko: '이메일 라우팅을 변경할' },
  dashboard('show the present routes', '현재 라우팅 규칙은 보여 드릴'),
);
const STORAGE = cannot(
  { en: "change a bucket's CORS, lifecycle or public access", ko: '버킷의 CORS, 수명 주기, 공개 여부를 변경할' },
  dashboard('create a bucket and show its settings', '버킷을 만들거나 설정을 보여 드릴'),
);
const STORE = cannot(
  {
    en: "change an application's databases, streams or servers",
    ko: '애플리케이션의 데이터베이스, 스트림, 서버를 변경할',
  },
  { en: 'I can read those that are connected.', ko: '연결된 것은 조회할 수 있습니다.' },
);
const RECORD_PART = cannot(
  { en: "change a record's name, type or priority", ko: '레코드의 이름, 타입, 우선순위를 변경할' },
  dashboard("add a record, or change one's content, TTL or proxy", '레코드를 추가하거나 값, TTL, 프록시를 변경할'),
);
const PRODUCT = cannot(
  { en: 'make that change', ko: '그 변경을 할' },
  dashboard('show what is there now', '현재 상태는 보여 드릴'),
);

/** Makes a rule. Unless it says otherwise, it keeps away from anything that can be done. */
function rule(example: string, needs: string, refusal: Phrase, more: Partial<Impossible> = {}): Impossible {
  return { example, needs, refusal, unless: POSSIBLE, ...more };
}

/** "Point api.example.com at the load balancer 192.0.2.7" is about a record. */
const givesNoAddress = (said: Said): boolean =>
  !said.has('host') || !said.has('set change') || said.find('host ip').length === 1;

/** The first rule that fits decides. */
export const impossible: Impossible[] = [
  rule('silence DiskSpaceLow for 4h', 'silence', SILENCE, { unless: '' }),
  rule('PodRestarting 사일런스 풀어줘', 'alert switch', SILENCE, {
    when: (said) => /silence|사일런스/i.test(said.find('alert')[0]?.typed ?? ''),
  }),

  rule('lift it tomorrow at noon', 'later rollBack|switch', LATER_END, {
    unless: 'unknown alert worker otherSetting product',
  }),

  rule('invite jo@example.com', 'invite', ACCESS),
  rule('remove jo@example.com from the account', `${ANY}|mode email member|cloudflare`, ACCESS, {
    unless: 'type record mailRoute',
  }),
  rule('give Priya admin', 'operate|lower|raise|delete member', ACCESS, { unless: `${POSSIBLE} host url path` }),
  rule('revoke the token deploy-2024', `${ANY} token`, ACCESS, { unless: 'type cache rule limit mode path url alert' }),
  rule('upgrade example.net to Business', `${EDIT} plan host`, ACCESS, {
    when: (said) => said.find('plan', 'to target').length > 0,
  }),
  rule('forward hr@example.com to jo@example.com', 'redirect|route|change email', MAIL, {
    unless: 'unknown listNoun type url path',
  }),

  rule('allow 192.0.2.128/27 on example.com', 'allow ip|asn|address|listNoun|that', ALLOW),
  rule('192.0.2.40 example.com 화이트리스트에 넣어줘', 'create|delete|set|take ip listNoun', ALLOW),
  rule('add 192.0.2.7 to partner_ips', 'create|delete|set|take ip name', ALLOW, {
    when: (said) => said.find('name', 'to on from').some(({ typed }) => typed.includes('_')) && !said.has('host'),
  }),

  rule('roll back the auth worker', `${ANY} worker`, WORKER, { unless: `${POSSIBLE} alert`, when: givesNoAddress }),
  rule('go back one version', `${ANY} earlier`, WORKER, { unless: `${POSSIBLE} host` }),
  rule('expire objects in tmp-exports after 14 days', `${ANY} storageOption`, STORAGE, {
    unless: `${POSSIBLE} new product`,
    when: (said) => said.has('bucket') || !said.has('host url'),
  }),
  rule('uploads 버킷 퍼블릭 접근 막아', 'mode bucket storageOption', STORAGE, { unless: 'host url ip rule' }),
  rule('set the MX priority of example.org to 20', `rename|${EDIT} rename|priority host`, RECORD_PART, {
    unless: 'rule create new',
  }),
  rule('example.net 로켓로더 꺼줘', `${EDIT}|allow|halt otherSetting|securityLevel`, OTHER_SETTING, {
    unless: `${POSSIBLE} path url`,
  }),
  rule('example.net 보안레벨 high로', 'securityLevel otherLevel host|that|set|change|raise|lower', OTHER_SETTING),
  rule('turn on auto renew for example.org', `${ANY} product|header`, PRODUCT, {
    unless: `${POSSIBLE} alert listNoun`,
    when: givesNoAddress,
  }),
  rule('rewrite /v2/* to /api/v2/* on example.net', 'product path', PRODUCT, {
    when: (said) => /^rewrite$/i.test(said.words[0]?.typed ?? '') && said.find('path url', 'to target').length > 0,
  }),
  rule('unpause example.net', 'operate host', PRODUCT, {
    when: ({ words }) => words.length === 2 && /^(?:un)?pause$/i.test(words[0]?.typed ?? ''),
  }),
  rule('replay the payments dlq', `${ANY} store`, STORE, { unless: `${POSSIBLE} host url bucket alert` }),

  rule('purge prefix example.com/', 'purge host|url', REASONS.purge, {
    unless: 'path tag rule unknown name',
    when: (said) => said.find('host url').every((word) => isPrefix(said, word) && /^\/?\*?$/.test(pathIn(word.typed))),
  }),
  rule('flush the whole cache of example.org', 'purge|delete cache|all host', REASONS.purge, {
    unless: 'url path page homePage tag prefix rule unknown name record records type ip',
  }),
  rule('promo.example.com 레코드 내려주세요', 'delete|lower record|type host', DELETE, {
    unless: 'ttl priority proxy proxied cache unknown number span',
  }),
  rule('example.org 존 삭제해', 'delete zone|bucket', DELETE, {
    unless: `${POSSIBLE} ip path url unknown proxy proxied`,
  }),
];
