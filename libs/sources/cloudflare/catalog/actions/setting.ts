// The zone settings that opsgate can change. A setting that is not named here is refused.
import { z } from 'zod';
import { Id } from '../names.ts';
import { defineAction, oneOf, type ActionDefinition, type WriteRoute } from './definition.ts';

/** What the gate needs to know of a write of this setting. */
export function settingFootprint(zoneId: string, id: string, value: string): ReturnType<ActionDefinition['footprint']> {
  return {
    target: `setting ${zoneId} ${id}`,
    affects: [`/zones/${zoneId}/settings(?:/${id})?`],
    result: { id, value },
  };
}

const SslMode = z.preprocess(
  (given) => (typeof given === 'string' && /^full[\s_(-]*strict\)?$/i.test(given.trim()) ? 'strict' : given),
  oneOf(['off', 'flexible', 'full', 'strict']),
);

export const setSslMode = defineAction({
  name: 'ssl:setMode',
  summary: { en: "Change a zone's SSL mode", ko: '존의 SSL 모드 변경' },
  optIn: true,
  args: z.strictObject({ zoneId: Id, setting: z.strictObject({ value: SslMode }) }),
  footprint: ({ zoneId, setting }) => settingFootprint(zoneId, 'ssl', setting.value),
});

const SWITCHES = ['always_use_https', 'automatic_https_rewrites', 'tls_1_3', 'http3'] as const;
export const SETTING_NAMES = ['min_tls_version', ...SWITCHES] as const;

const TlsVersion = z.preprocess(
  (given) => (typeof given === 'number' || given === '1' ? Number(given).toFixed(1) : given),
  oneOf(['1.0', '1.1', '1.2', '1.3']),
);

export const setSetting = defineAction({
  name: 'zone:setSetting',
  summary: {
    en: "Change a zone's minimum TLS version, Always Use HTTPS, Automatic HTTPS Rewrites, TLS 1.3 or HTTP/3",
    ko: '존의 최소 TLS 버전, 항상 HTTPS 사용, 자동 HTTPS 재작성, TLS 1.3, HTTP/3 변경',
  },
  optIn: true,
  args: z.strictObject({
    zoneId: Id,
    setting: z.discriminatedUnion('id', [
      z.strictObject({ id: z.literal('min_tls_version'), value: TlsVersion }),
      z.strictObject({ id: z.enum(SWITCHES), value: oneOf(['on', 'off']) }),
    ]),
  }),
  footprint: ({ zoneId, setting }) => settingFootprint(zoneId, setting.id, setting.value),
});

export const settingRoutes = ['ssl', ...SETTING_NAMES].map((id): WriteRoute => ({
  method: 'PATCH',
  path: `Z/settings/${id}`,
  async recognize({ ids: [zoneId], body }, lookup) {
    const { account } = await lookup.zoneById(zoneId);
    return id === 'ssl'
      ? { action: setSslMode, account, args: { zoneId, setting: body } }
      : { action: setSetting, account, args: { zoneId, setting: { ...body, id } } };
  },
}));
