import { clientDimensions, clientPhrases } from './client.ts';
import { COUNT, is, meaning, total, type CloudflareDataset } from './declaration.ts';
import { requestDimensions, requestPhrases } from './request.ts';
import { actions, services } from './security.ts';
import { dataCentreDimension } from './traffic-dimensions.ts';

const STOPPED = is('action', 'block', 'challenge');

export const firewall: CloudflareDataset = {
  kind: 'dataset',
  name: 'firewall',
  en: 'firewall activity, firewall, WAF, (firewall|WAF|FW|security) (event|hit|match|trigger|activity|analytics|stats)',
  ko: '방화벽 집계, 방화벽, 웹 방화벽, 와프, (방화벽|보안|WAF) (이벤트|통계|탐지), 탐지 (된|) (내역|기록|이력)',
  topics: ['waf'],
  table: 'firewallEventsAdaptiveGroups',
  scope: 'zone',
  host: 'host',
  key: 'ip',
  measures: {
    events: {
      en: 'events, event count, requests, req, hits, matches, detections',
      ko: '이벤트 수, 이벤트, 요청, 요청 수, 탐지 건수, (탐지|매칭) (수|횟수)',
      ...total('count', 'count'),
    },
    solveRate: {
      en: 'challenge solve rate, (captcha|) (solve|solved) rate, challenge pass rate, CSR',
      ko: '챌린지 통과율, (챌린지|캡차) (해결률|해결율|성공률|푼 비율|통과 비율|통과한 비율), 캡차 통과율',
      unit: 'percent',
      of: { ...COUNT, where: [is('action', 'solved')] },
      per: { ...COUNT, where: [is('action', 'challenge')] },
      scale: 100,
      splits: 'action',
    },
  },
  fields: {
    ...requestDimensions,
    ...clientDimensions,
    dataCentre: dataCentreDimension('edgeColoName'),
    action: {
      column: 'action',
      en: 'action, (firewall|WAF) action, action taken, outcome',
      ko: '조치, (조치|액션|동작) (유형|종류|타입), 액션, 동작, 처리 결과',
      open: true,
      values: actions,
    },
    service: {
      column: 'source',
      en: 'service, security (service|product|feature), product, type, source',
      ko: '서비스, 보안 (서비스|기능), 유형, 종류',
      open: true,
      values: services,
    },
    rule: {
      column: 'description',
      en: 'rule, rule name',
      ko: '규칙, 룰, (규칙|룰) 이름',
      match: 'contains',
    },
    ruleId: { column: 'ruleId', en: 'rule ID', ko: '규칙 ID, 룰 ID', literals: ['id'] },
  },
  drillDowns: ['ip', 'country', 'path', 'rule', 'action', 'asn', 'userAgent'],
  names: [
    { en: 'tripped (anything|any rules)', ko: '(룰|규칙) 에 걸린 적', means: {} },
    meaning(
      'block, blocks, blocked, blocking, blocked (request|req|traffic), (firewall|WAF) block, block count',
      `차단, 차단 (건수|횟수|수|량), 차단하~, 차단되~, 차단당하~, 차단된 (요청|트래픽), (방화벽|WAF|위협|공격) 차단,
        막히~, 막~`,
      is('action', 'block'),
    ),
    meaning(
      'challenges, captchas (did|do) we (show|serve), challenged, challenged (request|traffic), (managed|JS) challenge, captchas',
      '챌린지, (매니지드|관리형|JS) 챌린지, 챌린지 (건수|횟수|수|받은), 캡차',
      is('action', 'challenge'),
    ),
    meaning(
      'threat, threats (did|have) (we|you|cloudflare) (block|blocked|stop|stopped), attack, attack traffic, attacked, attacking, mitigated (request|traffic), mitigation',
      '위협, 공격, 공격 (트래픽|시도|받은), 방어 (건수|내역)',
      STOPPED,
    ),
    meaning(
      'rate limited, rate limited (request|traffic), rate limit (hit|event), throttled',
      '레이트 리밋 (에|) (걸린|당한), 속도 제한 (에|) 걸린',
      is('service', 'rateLimit'),
    ),
    meaning(
      'DDoS (attack|mitigation|event|traffic), DDoS, DDoS protection (kick~ in|trigger~|fire~)',
      '디도스, (디도스|DDoS) (공격|방어|방어 내역|차단|완화|방어 동작|방어 작동)',
      is('service', 'ddos'),
    ),
    {
      en: 'attacker, offender, (attacking|offending|abusive) IP',
      ko: '공격자, 공격 (IP|아이피)',
      means: { where: [STOPPED], by: ['ip'] },
    },
    meaning(
      'rate limiting (kick~ in|trigger~|fire~)',
      '레이트 리밋 (발동|발동하~|작동하~)',
      is('service', 'rateLimit'),
    ),
    // Cloudflare's managed rules have the kind of attack in their names.
    meaning('(SQLi|SQL injection) (attack|attempt|)', '(SQLi|SQL 인젝션|SQL injection) (공격|시도|)', {
      field: 'rule',
      op: 'contains',
      values: ['SQLi', 'SQL Injection'],
    }),
    meaning('(XSS|cross site scripting) (attack|attempt|)', '(XSS|크로스 사이트 스크립팅) (공격|시도|)', {
      field: 'rule',
      op: 'contains',
      values: ['XSS'],
    }),
    { en: 'times was it triggered', ko: '몇 (번|건) (이나|) (걸렸~|터지~|발동하~)', means: {} },
    meaning('(Log4j|Log4Shell) (attack|attempt|rule|)', '(Log4j|로그포제이) (공격|시도|룰|)', {
      field: 'rule',
      op: 'contains',
      values: ['Log4j'],
    }),
    ...(['custom', 'managed'] as const).map((service) => ({
      en: `(by|per|which|what|top) ${service} rule, ${service} rules (that|) (fired|triggered|matched), ${service} rule hit`,
      ko: `${service === 'custom' ? '커스텀' : '관리형'} (룰|규칙) 별`,
      means: { where: [is('service', service)], by: ['rule'] },
    })),
    meaning('(hit~|match~) (a|any|the) skip rule', '(스킵|skip) 룰에 걸린', is('action', 'skip')),
    {
      en: 'blocked (vs|or) challenged, challenged (vs|or) blocked, blocks vs challenges, challenges vs blocks',
      ko: '차단 (vs|대) 챌린지',
      means: { where: [STOPPED], by: ['action'] },
    },
    { en: 'top blocked IP', ko: '차단 (IP|아이피)', means: { where: [is('action', 'block')], by: ['ip'] } },
    {
      en: `(firewall|WAF|) rule (fired|firing|is firing|triggered|triggering|hit|matched),
        (triggered|fired) (firewall|WAF|) rule`,
      ko: '((제일|가장|) 많이 (걸린|걸리는)|발동한|발동된|탐지된|매칭된) (방화벽|WAF|) (룰|규칙), (어떤|어느|무슨) (룰|규칙) 에 (제일|가장|) 많이 걸리~',
      means: { by: ['rule'] },
    },
  ],
  phrases: [...requestPhrases, ...clientPhrases],
  filler: {
    en: `fire~, match, matched, trigger~, trip~, hit~, catch~, caught, flag~, stop~, issue~, serve~, probe~, scan~, scanning, attempt, behind,
      access~, reach~, go~ for, target~, get~, got, come~, came, see~, saw, receive~, traffic, cloudflare, for us`,
    ko: `걸리~, 잡히~, 발생, 발생하~, 들어오~, 오~, 받~, 당하~, 찍히~, 찌르~, 탐지, 탐지되~, 매칭되~, 타~, 나가~, 뜨~, 띄우~, 터지~,
      스캔, 스캔하~, 접근, 접근하~, 접근하다, 접속하다, 들어오다, 시도, 대역, 트래픽, 애들, 사람, 사용자, 유저`,
  },
  // The latest events are a list, and not a ranking.
  unanswered: {
    en: '(latest|newest|most recent) (block|challenge), WAF on for, (UA|user agent) blocking rule, (on|in) (a|any|the|our) block list',
    ko: '(최근|최신) (차단|챌린지), (방화벽|WAF) 설정, (차단|허용) (리스트|목록) (에|에도), 이벤트 페이지, 조회수, (룰|규칙) (중|중에|중에서), IP 차단 (목록|리스트)',
  },
  examples: [
    { en: 'blocks on example.com today vs yesterday', ko: 'example.com 오늘 차단 건수 어제 대비' },
    { en: 'firewall events on example.com by rule', ko: 'example.com 방화벽 이벤트 규칙별' },
    { en: 'blocked requests from China on example.com by path', ko: 'example.com 중국에서 차단된 요청 경로별' },
    { en: 'challenge solve rate on example.com', ko: 'example.com 챌린지 통과율' },
    { en: 'blocked requests from 203.0.113.0/24 by zone', ko: '203.0.113.0/24 차단 건수 존별' },
  ],
};
