// What Cloudflare's security products did with a request. Traffic and firewall events name the columns differently.
import { value, type Dimension } from './declaration.ts';

export const actions: Dimension['values'] = {
  // DDoS protection also turns a request away by closing its connection.
  block: value(
    'block, blocked, denied, dropped',
    '차단, 차단 (된|한|당한|되는), 막힌, 막은, 블락, 블록',
    'block',
    'connection_close',
    'force_connection_close',
  ),
  challenge: value(
    'challenge, challenged, (managed|JS) challenge, captcha',
    '챌린지, 캡차, 캡챠',
    'challenge',
    'jschallenge',
    'managed_challenge',
  ),
  solved: value('solved challenge, solved, passed challenge', '챌린지 통과, 통과한 챌린지', '%solved'),
  log: value(
    'log only, log mode, log (mode|only) rule, logged, logged only',
    '로그만, (로그|log) (모드|액션) (룰|), (로그|log) (로|로만), 기록만, 탐지만',
    'log',
  ),
  skip: value('skip, skipped, skip rule', '건너뜀, 스킵, (스킵|skip) 룰', 'skip'),
  allow: value('allow, allowed', '허용, 허용된', 'allow'),
};

export const services: Dimension['values'] = {
  custom: value(
    'custom rules, custom WAF rules',
    '커스텀 룰, (커스텀|사용자 지정) 규칙',
    'firewallCustom',
    'firewallrules',
    'firewallRules',
  ),
  managed: value(
    'managed rules, managed (WAF|ruleset|WAF rules)',
    '관리형 룰, 관리형 규칙, 매니지드 룰',
    'firewallManaged',
    'waf',
  ),
  rateLimit: value('rate limiting, rate (limit|limiter)', '레이트 리밋, (속도|요청) 제한', 'ratelimit', 'rateLimit'),
  ddos: value('DDoS protection, DDoS, L7 DDoS', '디도스 방어, 디도스', 'l7ddos'),
  botFight: value('bot fight mode, bot fight', '봇 파이트 모드, 봇 파이트 (모드|) 에 (걸린|막힌)', 'botFight'),
  securityLevel: value('security level', '보안 수준, 보안 레벨', 'securitylevel', 'securityLevel'),
  accessRules: value('IP access rules', 'IP 액세스 규칙', 'ip', 'iprange', 'ipRange', 'asn', 'country'),
  integrityCheck: value('browser integrity check', '브라우저 무결성 검사', 'bic'),
};
