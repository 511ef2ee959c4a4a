// Fails when folders import each other in a circle, by types or by `import()` too. The linter sees only circles of files.
import { globSync, readFileSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';

const SOURCES = '{cli,console,demo,dev,evals,libs,services}/**/*.{ts,tsx}';
const SPECIFIER = /(?:\bfrom |\bimport\(?\s*)'([.#][^']*)'/g;
/** These put a folder's parts together, so they stand above its subfolders. Its other files stand above or below them. */
const ENTRY = /^(?:index|main|operator)\.tsx?$/;

function resolve(file: string, specifier: string): string {
  if (specifier.startsWith('#')) return `${specifier.slice(1)}/index.ts`;
  return posix.join(dirname(file), specifier);
}

/** Of the deepest folder that holds both files, the part that each is in: a subfolder, an entry, or the other files. */
function partsOf(from: string, to: string): [string, string] {
  const [a, b] = [from.split('/'), to.split('/')];
  const depth = a.findIndex((name, index) => name !== b[index]);
  const part = (path: string[]): string =>
    path.length === depth + 1 && !ENTRY.test(path[depth] ?? '')
      ? [...path.slice(0, depth), '*'].join('/')
      : path.slice(0, depth + 1).join('/');
  return [part(a), part(b)];
}

/** For each part, the parts that it imports, with one import as an example. */
const imports = new Map<string, Map<string, string>>();
const root = process.argv[2] ?? '.';
for (const file of globSync(SOURCES, { cwd: root, exclude: ['**/*.test.ts', '**/node_modules', '**/dist'] })) {
  for (const [, specifier = ''] of readFileSync(join(root, file), 'utf8').matchAll(SPECIFIER)) {
    const [from, to] = partsOf(file, resolve(file, specifier));
    if (from !== to)
      imports.set(from, (imports.get(from) ?? new Map<string, string>()).set(to, `${file} imports ${specifier}`));
  }
}

const done = new Set<string>();
function visit(part: string, path: string[]): void {
  if (path.includes(part)) {
    const circle = [...path.slice(path.indexOf(part)), part];
    const examples = circle.slice(1).map((to, index) => `  ${imports.get(circle[index] ?? '')?.get(to)}`);
    console.error([`Import circle: ${circle.join(' -> ')}`, ...examples].join('\n'));
    process.exitCode = 1;
  } else if (!done.has(part)) {
    for (const next of imports.get(part)?.keys() ?? []) visit(next, [...path, part]);
    done.add(part);
  }
}
for (const part of imports.keys()) visit(part, []);
