import { z } from 'zod';
import { cycle } from '../../synthetic/random.ts';
import type { ZoneFacts } from './zones.ts';

export interface Setting {
  id: string;
  value: unknown;
  editable: boolean;
  modified_on: string | null;
}

interface Definition {
  accepts: z.ZodType;
  /** The generated zones take these values in turn. A zone that is created through the API gets the first value. */
  seeds: unknown[];
  paidOnly?: boolean;
  /** A value that is meant for a short while, and that one zone in `every` was left with. */
  leftAt?: { value: string; every: number };
}

const toggle = (...seeds: ('on' | 'off')[]): Definition => ({ accepts: z.enum(['on', 'off']), seeds });

export const SETTINGS: Record<string, Definition> = {
  '0rtt': toggle('off'),
  always_online: toggle('off', 'off', 'on'),
  always_use_https: toggle('on', 'on', 'off', 'on'),
  automatic_https_rewrites: toggle('on'),
  brotli: toggle('on'),
  browser_cache_ttl: { accepts: z.int().min(0).max(31_536_000), seeds: [14_400, 14_400, 0, 3600] },
  browser_check: toggle('on'),
  cache_level: { accepts: z.enum(['aggressive', 'basic', 'simplified']), seeds: ['aggressive'] },
  challenge_ttl: { accepts: z.int().min(300).max(31_536_000), seeds: [1800] },
  development_mode: { ...toggle('off'), leftAt: { value: 'on', every: 67 } },
  early_hints: toggle('off', 'on'),
  email_obfuscation: toggle('on'),
  hotlink_protection: toggle('off'),
  http2: { ...toggle('on'), paidOnly: true },
  http3: toggle('on', 'on', 'on', 'off', 'on'),
  ip_geolocation: toggle('on'),
  ipv6: toggle('on'),
  min_tls_version: { accepts: z.enum(['1.0', '1.1', '1.2', '1.3']), seeds: ['1.2', '1.2', '1.0', '1.3', '1.2', '1.1'] },
  max_upload: { accepts: z.int().min(100).max(500), seeds: [100] },
  opportunistic_encryption: toggle('on'),
  polish: { accepts: z.enum(['off', 'lossless', 'lossy']), seeds: ['off'], paidOnly: true },
  rocket_loader: toggle('off'),
  security_header: {
    accepts: z.object({ strict_transport_security: z.looseObject({}) }),
    seeds: [false, false, true].map((enabled) => ({
      strict_transport_security: {
        enabled,
        max_age: enabled ? 31_536_000 : 0,
        include_subdomains: enabled,
        preload: false,
        nosniff: enabled,
      },
    })),
  },
  security_level: {
    accepts: z.enum(['off', 'essentially_off', 'low', 'medium', 'high', 'under_attack']),
    seeds: ['medium', 'medium', 'low', 'medium', 'high'],
    leftAt: { value: 'under_attack', every: 131 },
  },
  sort_query_string_for_cache: { ...toggle('off'), paidOnly: true },
  ssl: {
    accepts: z.enum(['off', 'flexible', 'full', 'strict']),
    seeds: 'strict flexible full strict strict full strict off strict full strict strict strict'.split(' '),
  },
  ssl_automatic_mode: { accepts: z.enum(['auto', 'custom']), seeds: ['custom', 'auto', 'auto'] },
  tls_1_3: { accepts: z.enum(['on', 'off', 'zrt']), seeds: ['on'] },
  tls_client_auth: toggle('off', 'off', 'off', 'on'),
  websockets: toggle('on'),
};

export function seedSettings({ index, plan }: ZoneFacts): Record<string, Setting> {
  return Object.fromEntries(
    Object.entries(SETTINGS).map(([id, { seeds, paidOnly, leftAt }]) => {
      const value = leftAt && (index + 1) % leftAt.every === 0 ? leftAt.value : structuredClone(cycle(seeds, index));
      return [id, { id, value, editable: !paidOnly || plan !== 'free', modified_on: null }];
    }),
  );
}
