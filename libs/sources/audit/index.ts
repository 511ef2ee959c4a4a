// opsgate's own audit log, read from the audit service: what it was asked, what it changed and what it spent.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const audit: Source = { catalog, read: () => import('./read/index.ts') };
