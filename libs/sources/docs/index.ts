// The team's runbooks and past tickets: a folder of Markdown, searched by its words. Read-only.
import type { Source } from '#libs/sources/kit';
import { catalog } from './catalog/index.ts';

export const docs: Source = { catalog, read: () => import('./read/index.ts'), check: () => import('./read/index.ts') };
