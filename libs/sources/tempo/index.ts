// Tempo: traces, found with TraceQL or by their id. Read-only.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const tempo: Source = { catalog, read: () => import('./read/index.ts'), check: () => import('./read/index.ts') };
