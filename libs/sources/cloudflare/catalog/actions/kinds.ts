// What people call the changes when they ask to undo or extend one. The words on a card need no entry.
import type { ChangeKind } from '#libs/sources/kit';

export const changeKinds: ChangeKind[] = [
  {
    actions: ['zone:underAttack'],
    en: "(i'm|) under attack, uam, iuam, attack mode",
    ko: '언더 어택, 공격 (방어|대응|) 모드',
  },
  { actions: ['zone:developmentMode'], en: '(development|dev) mode', ko: '(개발|개발자|데브) 모드' },
  {
    actions: ['waf:rateLimit'],
    en: 'rate (limit|limits|limiting|limiter), throttle, throttling',
    ko: '레이트 (리밋|리미트), (속도|요청|호출) 제한',
    ifNone: {
      en: 'opsgate has set no such rate limit, so it has none to lift.',
      ko: 'opsgate가 건 속도 제한 중에는 해당하는 것이 없어 해제할 수 없습니다.',
    },
  },
  {
    actions: ['waf:block'],
    en: 'block, blocks, blocking, block list, ban, bans, challenge, challenges',
    ko: '차단 (목록|), 블록, 블락, 밴, 챌린지, 막은, 막아 (둔|놓은)',
    ifNone: {
      en: 'opsgate did not block that, or its block has ended, so it has none to lift.',
      ko: 'opsgate가 차단한 대상이 아니거나 차단이 이미 끝나서 해제할 것이 없습니다.',
    },
  },
  {
    actions: ['waf:block', 'waf:rateLimit', 'zone:underAttack', 'zone:developmentMode'],
    en: 'mitigation, mitigations',
    ko: '(완화|대응|) 조치',
  },
  { actions: ['waf:block', 'waf:rateLimit', 'waf:updateRules'], en: 'firewall, waf', ko: '방화벽' },
  { actions: ['dns:createRecord', 'dns:updateRecord'], en: 'dns', ko: '디엔에스' },
  { actions: ['rules:updateRedirects'], en: 'redirect, redirects', ko: '리다이렉트, 리디렉션' },
  { actions: ['waf:block', 'waf:rateLimit', 'waf:updateRules'], en: 'rule, rules', ko: '규칙, 룰' },
];
