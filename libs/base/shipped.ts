// Finds the product's own files, whether it runs from a checkout or from a bundle.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** This code lies two folders down either way: in `libs/base/`, or bundled in `dist/<build>/`. */
const ROOT = join(import.meta.dirname, '../..');

/** The folder of the bundle that is running, unless the sources are. */
export const BUNDLE = import.meta.filename.endsWith('.ts') ? undefined : import.meta.dirname;

/** What a bundle calls the program built from a source file, less the extension. */
export const bundledName = (source: string): string => source.replace(/\.ts$/, '').replaceAll('/', '-');

/**
 * Where a file of the product is, by its path in the repository. Data must be listed under `files` in package.json.
 * A `.ts` file is a program for another process or thread, and must be listed in dev/scripts/build.ts.
 */
export function shipped(pathFromRoot: string): string {
  return BUNDLE && pathFromRoot.endsWith('.ts')
    ? join(BUNDLE, `${bundledName(pathFromRoot)}.js`)
    : join(ROOT, pathFromRoot);
}

/** What a hint tells the reader to type. Only a checkout has the `bin` folder. */
export const commandName = (): string => (existsSync(shipped('bin/opsgate')) ? 'bin/opsgate' : 'opsgate');
