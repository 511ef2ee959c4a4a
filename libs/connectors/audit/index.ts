import type { Connector } from '#libs/source';
import { catalog } from './catalog.ts';

export const audit: Connector = { catalog, read: () => import('./read.ts') };
