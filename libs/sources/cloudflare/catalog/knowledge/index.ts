import type { Knowledge } from '#libs/sources/kit';
import { common } from './common.ts';
import { audit, dns, rules, ssl, zone } from './configuration.ts';
import { analytics, cache, gateway, r2, waf } from './traffic.ts';

export const knowledge: Knowledge = {
  common,
  sheets: { dns, zone, cache, ssl, rules, r2, analytics, waf, audit, gateway },
};
