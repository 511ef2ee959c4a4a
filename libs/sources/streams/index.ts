import type { Connector } from '#libs/sources/kit';
import { catalog } from './catalog.ts';

export const streams: Connector = { catalog, read: () => import('./read.ts'), check: () => import('./check.ts') };
