import type { Scope } from '#libs/messages';
import type { Catalog } from '#libs/sources/kit';
import { recipes } from '../recipes/index.ts';
import { changes } from './actions/index.ts';
import { knowledge } from './knowledge/index.ts';
import { phrasing } from './patterns/index.ts';
import { CloudflarePolicy } from './policy.ts';
import { ZonePolicy } from './zone-policy.ts';

export const catalog: Catalog = {
  name: 'cloudflare',
  title: 'Cloudflare',
  grantedByDefault: true,
  variables: {
    read: ['CLOUDFLARE_READ_TOKEN', 'CLOUDFLARE_ACCOUNT_ID', 'CLOUDFLARE_BASE_URL'],
    write: ['CLOUDFLARE_WRITE_TOKEN'],
  },
  policy: CloudflarePolicy,
  topLevel: ZonePolicy.shape,
  scope: {
    defaults(config): Scope {
      const { defaultZone } = ZonePolicy.parse(config);
      return defaultZone ? { zone: defaultZone } : {};
    },
    inExamples: { zone: 'example.com' },
  },
  recipes,
  featured: [
    {
      title: { en: 'Traffic', ko: '트래픽' },
      recipes: ['traffic.over_time', 'cache.savings', 'traffic.top_countries', 'waf.events'],
    },
    {
      title: { en: 'Configuration', ko: '설정' },
      recipes: ['zones.list', 'zone.overview', 'dns.list', 'ssl.expiring'],
    },
  ],
  changes,
  knowledge,
  phrasing,
};
