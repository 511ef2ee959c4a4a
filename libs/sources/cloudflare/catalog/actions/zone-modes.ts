// Under Attack mode and development mode: two zone settings that are meant to be on for a short while.
import { z } from 'zod';
import { refusal } from '#libs/base';
import type { Zone } from '../api.ts';
import { malformed } from '../forbidden.ts';
import { Id } from '../names.ts';
import { defineAction, defined, oneOf, type Fields, type RequestedChange, type WriteRoute } from './definition.ts';
import { settingFootprint } from './setting.ts';
import { Minutes, timeLimitMs } from './time-limit.ts';

export const UNDER_ATTACK = 'under_attack';
/** The security level of a new zone. */
export const DEFAULT_LEVEL = 'medium';
/** Cloudflare turns development mode off by itself after this long. */
const DEVELOPMENT_MINUTES = 180;

const LEVELS = ['off', 'essentially_off', 'low', DEFAULT_LEVEL, 'high'] as const;

const UnderAttackArgs = z
  .strictObject({
    zoneId: Id,
    on: z.boolean(),
    /** The security level to have once the mode is off. */
    level: oneOf([...LEVELS]).optional(),
  })
  .refine(({ on, level }) => !(on && level), 'A level is only for turning the mode off');

export const securityLevel = ({ on, level = DEFAULT_LEVEL }: z.infer<typeof UnderAttackArgs>): string =>
  on ? UNDER_ATTACK : level;

export const underAttack = defineAction({
  name: 'zone:underAttack',
  summary: { en: 'Turn Under Attack mode on or off', ko: '언더어택 모드 켜기 또는 끄기' },
  optIn: true,
  timed: { aloneIfNarrow: true },
  args: UnderAttackArgs,
  footprint: (args) => settingFootprint(args.zoneId, 'security_level', securityLevel(args)),
});

export const developmentMode = defineAction({
  name: 'zone:developmentMode',
  summary: { en: 'Turn development mode on or off', ko: '개발 모드 켜기 또는 끄기' },
  optIn: true,
  timed: { aloneIfNarrow: false, lapsesAfterMs: 3 * 3_600_000 },
  args: z.strictObject({ zoneId: Id, on: z.boolean() }),
  footprint: ({ zoneId, on }) => settingFootprint(zoneId, 'development_mode', on ? 'on' : 'off'),
});

export interface Switch {
  on: boolean;
  minutes?: Minutes | undefined;
}

/** Turning a mode off has a time limit only if one is asked for. */
export function switchUnderAttack({ id, account }: Zone, { on, minutes }: Switch, level?: string): RequestedChange {
  const forMs = timeLimitMs(on ? minutes : (minutes ?? 'none'));
  return { action: underAttack, account, args: defined({ zoneId: id, on, level }), forMs };
}

export function switchDevelopmentMode({ id, account }: Zone, { on, minutes }: Switch): RequestedChange {
  const limit = minutes ?? (on ? DEVELOPMENT_MINUTES : 'none');
  if (on && (limit === 'none' || limit > DEVELOPMENT_MINUTES)) {
    throw refusal('time_limit', {
      en: 'Cloudflare turns development mode off after 3 hours, so it cannot last longer. Ask for 3 hours or less. For longer, a cache rule can bypass the cache.',
      ko: 'Cloudflare가 3시간 뒤에 개발 모드를 끄므로 그보다 오래 켤 수 없습니다. 3시간 이내로 요청해 주세요. 더 오래 필요하면 캐시 규칙으로 캐시를 우회할 수 있습니다.',
    });
  }
  return { action: developmentMode, account, args: { zoneId: id, on }, forMs: timeLimitMs(limit) };
}

/** `minutes` is opsgate's own addition to Cloudflare's body. */
function readBody<Value>(body: Fields, value: z.ZodType<Value>): { value: Value; minutes?: Minutes | undefined } {
  const read = z.strictObject({ value, minutes: Minutes.optional() }).safeParse(body);
  if (read.success) return read.data;
  throw malformed(z.prettifyError(read.error));
}

export const modeRoutes: WriteRoute[] = [
  {
    method: 'PATCH',
    path: 'Z/settings/security_level',
    async recognize({ ids: [zoneId], body }, lookup) {
      const { value, minutes } = readBody(body, oneOf([UNDER_ATTACK, ...LEVELS]));
      const on = value === UNDER_ATTACK;
      return switchUnderAttack(await lookup.zoneById(zoneId), { on, minutes }, on ? undefined : value);
    },
  },
  {
    method: 'PATCH',
    path: 'Z/settings/development_mode',
    async recognize({ ids: [zoneId], body }, lookup) {
      const { value, minutes } = readBody(body, oneOf(['on', 'off']));
      return switchDevelopmentMode(await lookup.zoneById(zoneId), { on: value === 'on', minutes });
    },
  },
];
