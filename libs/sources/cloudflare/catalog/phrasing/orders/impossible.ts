// Changes that people ask for and opsgate never makes. Each answer says what can be done instead.
import type { Phrase } from '#libs/base';
import type { Impossible } from '#libs/understanding';
import { REASONS } from '../../forbidden.ts';

const EDIT = 'set|change|switch|raise|lower';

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
  { en: 'deploy, roll back or route a Worker', ko: 'Worker를 배포, 롤백하거나 라우트를 바꿀' },
  dashboard("show a Worker's deployments and errors", 'Worker의 배포 이력과 오류는 보여 드릴'),
);
const ACCESS = cannot(
  { en: 'change members or tokens', ko: '멤버나 토큰을 변경할' },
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
const RECORD_PART = cannot(
  { en: "change a record's name, type or priority", ko: '레코드의 이름, 타입, 우선순위를 변경할' },
  dashboard("add a record, or change one's content, TTL or proxy", '레코드를 추가하거나 값, TTL, 프록시를 변경할'),
);
const PRODUCT = cannot(
  { en: 'make that change', ko: '그 변경을 할' },
  dashboard('show what is there now', '현재 상태는 보여 드릴'),
);

/** The first rule that fits decides. */
export const impossible: Impossible[] = [
  { example: 'silence DiskSpaceLow for 4h', needs: 'silence', refusal: SILENCE },
  { example: 'PodRestarting 사일런스 풀어줘', needs: 'alert switch', unless: 'host', refusal: SILENCE },
  {
    example: 'roll back the auth worker',
    needs: `rollBack|route|${EDIT} worker`,
    unless: 'type record',
    refusal: WORKER,
  },
  { example: 'go back one version', needs: 'rollBack|change|lower earlier', unless: 'host record', refusal: WORKER },
  { example: 'invite jo@example.com', needs: 'invite', refusal: ACCESS },
  {
    example: 'remove jo@example.com from the account',
    needs: `delete|create|${EDIT} email member|cloudflare`,
    unless: 'type record mailRoute',
    refusal: ACCESS,
  },
  {
    example: 'revoke the token deploy-2024',
    needs: 'revoke|delete token',
    unless: 'type record cache',
    refusal: ACCESS,
  },
  {
    example: 'forward hr@example.com to jo@example.com',
    needs: 'redirect|route email',
    unless: 'unknown',
    refusal: MAIL,
  },
  {
    example: 'allow 192.0.2.128/27 on example.com',
    needs: 'allow ip|asn|address|listNoun|that',
    unless: 'rule mode limit',
    refusal: ALLOW,
  },
  {
    example: 'add 192.0.2.7 to partner_ips',
    needs: 'create|delete ip name',
    when: (said) => said.find('name', 'to on from').some(({ typed }) => typed.includes('_')),
    unless: 'type record host mode',
    refusal: ALLOW,
  },
  {
    example: '192.0.2.40 example.com 화이트리스트에 넣어줘',
    needs: 'create|delete ip listNoun',
    unless: 'mode rule',
    refusal: ALLOW,
  },
  {
    example: 'set the MX priority of example.org to 20',
    needs: `rename|${EDIT} rename|priority host`,
    unless: 'rule create new',
    refusal: RECORD_PART,
  },
  {
    example: 'expire objects in tmp-exports after 14 days',
    needs: `expire|create|${EDIT} storageOption`,
    unless: 'cache rule type record new',
    refusal: STORAGE,
  },
  {
    example: 'example.net 로켓로더 꺼줘',
    needs: `${EDIT} otherSetting|securityLevel`,
    unless: 'rule path url type record underAttack',
    refusal: OTHER_SETTING,
  },
  {
    example: 'example.net 보안레벨 high로',
    needs: 'securityLevel otherLevel host',
    unless: 'rule path url',
    refusal: OTHER_SETTING,
  },
  {
    example: 'turn on auto renew for example.org',
    needs: `${EDIT}|create|delete product`,
    unless: 'type record ip setting sslMode cache rule',
    refusal: PRODUCT,
  },
  {
    example: 'flush the whole cache of example.org',
    needs: 'purge|delete cache|all host',
    unless: 'url path page homePage tag prefix rule unknown name record records type ip',
    refusal: REASONS.purge,
  },
  {
    example: 'promo.example.com 레코드 내려주세요',
    needs: 'delete|lower record|type host',
    unless: 'ttl priority proxy proxied cache unknown number',
    refusal: DELETE,
  },
];
