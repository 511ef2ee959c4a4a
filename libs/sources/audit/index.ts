import type { Connector } from '#libs/sources/kit';
import { catalog } from './catalog.ts';

export const audit: Connector = { catalog, read: () => import('./read.ts') };
