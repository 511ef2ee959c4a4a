import { z } from 'zod';
import { SSL_MODES } from '../forms/resources/security-settings.ts';
import { zones } from '../forms/resources/zones.ts';
import { scopeParams } from '../kit/scope.ts';
import { defineListPreset, withoutUnread } from './list-preset.ts';

const WEAKEST_FIRST = [...SSL_MODES.keys()];

export const sslMode = defineListPreset({
  name: 'ssl.mode',
  topics: ['ssl'],
  summary: { en: 'SSL/TLS encryption mode', ko: 'SSL/TLS 암호화 모드' },
  example: { en: 'ssl mode example.com', ko: 'example.com SSL 모드' },
  returns: "{zones:[{zone,mode:'off'|'flexible'|'full'|'strict'}]}",
  params: z.strictObject(scopeParams),
  resource: zones,
  scope: { hosts: 'zone' },
  asks: () => ({ show: ['sslMode'] }),
  data(matches, scope) {
    const rows = matches.flatMap(({ thing, values }) =>
      values.has('sslMode') ? { zone: thing.zone.name, mode: String(values.get('sslMode')) } : [],
    );
    rows.sort((a, b) => WEAKEST_FIRST.indexOf(a.mode) - WEAKEST_FIRST.indexOf(b.mode));
    return { scope: withoutUnread(scope, rows), zones: rows };
  },
});
