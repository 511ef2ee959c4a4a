import { z } from 'zod';
import { defineRecipe } from '#libs/sources/kit';
import type { CloudflareApi, Zone } from '../api.ts';
import { parse } from '../kit/parse.ts';
import { scanZones } from '../kit/scan.ts';
import { resolveScope, scopeParams } from '../kit/scope.ts';
import { isSingle, subjectName, tally, toTables, zoneColumn } from '../kit/wording.ts';

/** The dashboard's name for each mode, weakest first. */
const MODES = new Map([
  ['off', 'Off'],
  ['flexible', 'Flexible'],
  ['full', 'Full'],
  ['strict', 'Full (strict)'],
  ['origin_pull', 'Strict (SSL-only origin pull)'],
]);

export const SSL_MODE = { en: 'SSL/TLS mode', ko: 'SSL/TLS 모드' };

export function modeName(mode: string): string {
  return MODES.get(mode) ?? mode;
}

export async function readMode(api: CloudflareApi, zone: Zone, options: { bulk: boolean }): Promise<string> {
  const setting = await api.get(zone.account, `/zones/${zone.id}/settings/ssl`, options);
  return parse(z.object({ value: z.string() }), setting).value;
}

export const sslMode = defineRecipe({
  name: 'ssl.mode',
  topics: ['ssl'],
  summary: { en: 'SSL/TLS encryption mode', ko: 'SSL/TLS 암호화 모드' },
  example: { en: 'ssl mode example.com', ko: 'example.com SSL 모드' },
  returns: "{zones:[{zone,mode:'off'|'flexible'|'full'|'strict'}]}",
  params: z.strictObject(scopeParams),
  async run(api: CloudflareApi, params) {
    const asked = await resolveScope(api, params, { hosts: 'zone' });
    const { scope, rows } = await scanZones(api, asked, async (zone, options) => [
      { mode: await readMode(api, zone, options) },
    ]);
    const order = [...MODES.keys()];
    return { scope, zones: rows.sort((a, b) => order.indexOf(a.mode) - order.indexOf(b.mode)) };
  },
  present({ scope, zones }, { language }) {
    const subject = subjectName(scope);
    const modes = zones.map(({ mode }) => modeName(mode));
    if (isSingle(scope)) {
      const headline = {
        en: `The SSL/TLS mode of ${subject.en} is ${modes.join()}.`,
        ko: `${subject.ko}의 SSL/TLS 모드는 ${modes.join()}입니다.`,
      };
      return { headline: headline[language] };
    }
    return {
      headline: {
        en: `SSL/TLS modes of ${subject.en}: ${tally(modes)}.`,
        ko: `${subject.ko}의 SSL/TLS 모드: ${tally(modes)}`,
      }[language],
      tables: toTables(zones, [...zoneColumn(scope), [SSL_MODE, ({ mode }) => modeName(mode)]], language),
    };
  },
});
