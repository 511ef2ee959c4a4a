import { resolve } from 'node:path';
import { counted } from '#libs/base';
import {
  defineReader,
  fault,
  ok,
  type CheckOptions,
  type Findings,
  type Reader,
  type ReaderOptions,
} from '#libs/sources/kit';
import type { DocsApi } from '../catalog/api.ts';
import { openApi } from './api.ts';
import { catalog } from '../catalog/index.ts';
import { listPages, resolveRoot } from './folder.ts';
import { openSearchIndex } from './search-index.ts';

/** The first search waits for the index, which goes on being built even if that search gives up. */
const LIMITS = { concurrency: 16, timeoutSeconds: 60 };

export function createReader({ instances }: Pick<ReaderOptions, 'instances'>): Reader {
  return defineReader<DocsApi>({
    catalog,
    instances,
    limits: LIMITS,
    connect({ variables: { RUNBOOKS_DIR } }) {
      if (!RUNBOOKS_DIR) throw new Error('An instance is on only when it has a folder');
      const directory = resolve(RUNBOOKS_DIR);
      const find = openSearchIndex(directory);
      return (client) => openApi(client, directory, find);
    },
    forOthers: (folders) => ({
      async runbook(words) {
        const found = await folders.each((docs) => docs.match(words));
        return found.find(({ page }) => page)?.page ?? undefined;
      },
    }),
  });
}

export async function* check({ instance }: CheckOptions): Findings {
  const root = await resolveRoot(instance.variables.RUNBOOKS_DIR ?? '');
  const { size } = await listPages(root);
  yield size > 0
    ? ok(`${root} holds ${counted(size, 'page')}.`)
    : fault(`${root} holds no Markdown file.`, 'Point RUNBOOKS_DIR at the folder of your runbooks.');
}
