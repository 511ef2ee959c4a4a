import { resolve } from 'node:path';
import { defineReader, type Reader, type ReaderOptions } from '#libs/sources/kit';
import { openApi, type DocsApi } from './api.ts';
import { catalog } from '../catalog/index.ts';
import { openLibrary } from './search-index.ts';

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
      const find = openLibrary(directory);
      return (visit) => openApi(visit, directory, find);
    },
  });
}
