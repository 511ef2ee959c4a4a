import { z } from 'zod';
import type { Phrase } from '#libs/base';
import {
  DEFAULT_LEVEL,
  developmentMode,
  securityLevel,
  UNDER_ATTACK,
  underAttack,
} from '../../../catalog/actions/zone-modes.ts';
import { is } from '../../../catalog/forms/datasets/declaration.ts';
import { ifPermitted, type LiveState } from '../../live-state.ts';
import { impossibleChange, type Procedure, type Reach } from '../../procedure.ts';
import { ruleNames } from '../rules/order.ts';
import { readRuleset, ruleDefinition } from '../rules/phase.ts';
import { settingProcedure } from '../setting.ts';

const CHALLENGES_EVERYONE: Phrase = {
  en: 'Every visitor must pass a browser check. API clients, apps and webhooks cannot, so they fail while it is on.',
  ko: '모든 방문자가 브라우저 검사를 통과해야 합니다. API 클라이언트, 앱, 웹훅은 통과할 수 없어 켜져 있는 동안 실패합니다.',
};
const LETS_ATTACK_IN: Phrase = {
  en: 'If an attack is still going on, it reaches the origin again.',
  ko: '공격이 계속되고 있다면 다시 오리진에 도달합니다.',
};
const LOWERS_PROTECTION: Phrase = { en: 'It takes a protection away.', ko: '보호를 해제하는 변경입니다.' };
const WHOLE_ZONE: Phrase = { en: 'It applies to the whole zone.', ko: '존 전체가 대상입니다.' };
const LEVEL_ASSUMED: Phrase = {
  en: `This does not know which security level the zone had before. It sets ${DEFAULT_LEVEL}, Cloudflare's default. If opsgate turned the mode on, undo that change instead: it restores the earlier level.`,
  ko: `이전 보안 수준을 알 수 없어 Cloudflare 기본값인 ${DEFAULT_LEVEL} 수준으로 설정합니다. opsgate가 켠 것이라면 그 변경을 되돌리세요. 이전 수준이 복원됩니다.`,
};
const BYPASSES_CACHE: Phrase = {
  en: "The whole zone's cache is bypassed, so the origin must serve every request.",
  ko: '존 전체가 캐시를 우회하므로 모든 요청을 오리진이 처리해야 합니다.',
};
const CANNOT_PROLONG: Phrase = {
  en: 'It is on already. Cloudflare turns it off 3 hours after it was turned on, whatever time is asked for here.',
  ko: '이미 켜져 있습니다. 여기서 요청한 시간과 관계없이 처음 켠 지 3시간 뒤에는 Cloudflare가 끕니다.',
};

type Switch = { zoneId: string; on: boolean };

const holds = ({ zoneId, on }: Switch): string => `${zoneId} ${on}`;

function switchTitle(mode: Phrase, zone: string, { on }: Switch): Phrase {
  return { en: `Turn ${on ? 'on' : 'off'} ${mode.en} on ${zone}`, ko: `${zone} ${mode.ko} ${on ? '켜기' : '끄기'}` };
}

const SetsLevel = z.object({
  enabled: z.literal(true),
  action_parameters: z.object({ security_level: z.string().refine((level) => level !== UNDER_ATTACK) }),
});

/** A configuration rule gives the requests that it matches its own security level, in place of the zone's. */
async function overridden(live: LiveState, zoneId: string): Promise<Phrase | false> {
  const ruleset = await ifPermitted(readRuleset(live, zoneId, { phase: 'http_config_settings' }));
  const rules = ruleset?.rules.map((row) => ruleDefinition(row)) ?? [];
  const names = ruleNames(
    rules.filter((rule) => SetsLevel.safeParse(rule).success),
    rules,
  );
  return (
    names !== '' && {
      en: `The configuration rule ${names} sets a security level of its own, so the requests that it matches are not checked.`,
      ko: `구성 규칙(${names})이 보안 수준을 따로 정하므로, 그 규칙에 일치하는 요청은 검사를 받지 않습니다.`,
    }
  );
}

const underAttackMode = {
  ...settingProcedure({
    action: underAttack,
    setting: (args) => ({ id: 'security_level', value: securityLevel(args) }),
    isMet: (present, { on, level }) => !on && !level && present !== UNDER_ATTACK,
    title: (zone, args) => switchTitle({ en: 'Under Attack mode', ko: '언더어택 모드' }, zone, args),
    async warnings({ on, level }, { live, zone, value }) {
      if (on) return [CHALLENGES_EVERYONE, await overridden(live, zone.id)];
      if (value === UNDER_ATTACK) return [LETS_ATTACK_IN, !level && LEVEL_ASSUMED];
      throw impossibleChange(
        `${zone.name} is not in Under Attack mode, and opsgate changes a security level only to turn that mode on or off. Use the Cloudflare dashboard for other levels.`,
        `${zone.name} 존은 언더어택 모드가 아닙니다. opsgate는 이 모드를 켜고 끌 때만 보안 수준을 변경합니다. 다른 수준은 Cloudflare 대시보드를 이용해 주세요.`,
      );
    },
  }),
  holds,
  // The mode meets every request, so its figures cannot tell a careful use from a careless one.
  reach: ({ zoneId, on }: Switch): Reach =>
    on
      ? { zoneId, where: [], wide: 'never', stopsBy: 'securityLevel' }
      : { zoneId, where: [is('action', 'challenge')], wide: LOWERS_PROTECTION },
};

const development = {
  ...settingProcedure({
    action: developmentMode,
    setting: ({ on }) => ({ id: 'development_mode', value: on ? 'on' : 'off' }),
    title: (zone, args) => switchTitle({ en: 'development mode', ko: '개발 모드' }, zone, args),
    warnings: async ({ on }) => [on && BYPASSES_CACHE],
    warningsInPlace: ({ on }) => (on ? [CANNOT_PROLONG] : []),
  }),
  holds,
  reach: ({ zoneId }: Switch): Reach => ({ zoneId, where: [], wide: WHOLE_ZONE }),
};

export const modeProcedures: Procedure[] = [underAttackMode, development];
