// Loki: log lines and the metrics made from them, in LogQL. Read-only.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const loki: Source = { catalog, read: () => import('./read/index.ts'), check: () => import('./read/index.ts') };
