import type { Catalog } from '#libs/sources/kit';
import { recipes } from '../recipes/index.ts';
import { changes } from './actions/index.ts';
import { knowledge } from './knowledge/index.ts';
import { phrasing } from './patterns/index.ts';
import { CloudflarePolicy } from './policy.ts';

export const catalog: Catalog = {
  name: 'cloudflare',
  title: 'Cloudflare',
  grantedByDefault: true,
  variables: {
    read: ['CLOUDFLARE_READ_TOKEN', 'CLOUDFLARE_ACCOUNT_ID', 'CLOUDFLARE_BASE_URL'],
    write: ['CLOUDFLARE_WRITE_TOKEN'],
  },
  policy: CloudflarePolicy,
  recipes,
  changes,
  knowledge,
  phrasing,
};
