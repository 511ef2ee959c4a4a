// Finds the product's own files, whether it runs from a checkout or from a bundle.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

/** The product's root folder. This code is always two folders below it: in `libs/base/`, or in `dist/<build>/`. */
const ROOT = join(import.meta.dirname, '../..');

/** The folder of the bundle that is running. Undefined when opsgate runs from its source files. */
export const BUNDLE = import.meta.filename.endsWith('.ts') ? undefined : import.meta.dirname;

/** The file name, without its extension, that a bundle gives to the program built from a source file. */
export const bundledName = (source: string): string => source.replace(/\.ts$/, '').replaceAll('/', '-');

/**
 * Returns the absolute path of one of the product's files, given its path in the repository. A data file must be listed
 * under `files` in package.json. A `.ts` file is a program for another process or thread, and must be listed in
 * dev/scripts/build.ts. It is taken from `bundle`, if there is one.
 */
export function shipped(pathFromRoot: string, bundle = BUNDLE): string {
  return bundle && pathFromRoot.endsWith('.ts')
    ? join(bundle, `${bundledName(pathFromRoot)}.js`)
    : join(ROOT, pathFromRoot);
}

/** The command that a hint tells the reader to type: `bin/opsgate` in a checkout, and `opsgate` anywhere else. */
export const commandName = (): string => (existsSync(shipped('bin/opsgate')) ? 'bin/opsgate' : 'opsgate');
