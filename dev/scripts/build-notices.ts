// Gathers the licence of every package that is inlined in the console's browser code. npm installs all the others.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { shipped } from '#libs/base';

const Metafile = z.object({ inputs: z.record(z.string(), z.unknown()) });
const Manifest = z.object({ name: z.string(), version: z.string(), license: z.string().optional() });

const readJson = (path: string): unknown => JSON.parse(readFileSync(path, 'utf8'));

function packagesIn(metafile: string): string[] {
  const inputs = Object.keys(Metafile.parse(readJson(shipped(metafile))).inputs);
  return inputs.flatMap((input) => /node_modules\/(?:.*node_modules\/)?(?:@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []);
}

function readNotice(folder: string): string {
  const { name, version, license } = Manifest.parse(readJson(join(folder, 'package.json')));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  if (!license && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be shipped.`);
  return [`${name} ${version} (${license ?? 'see below'})`, ...texts].join('\n\n');
}

const folders = new Set(packagesIn('console/dist/meta.json').toSorted());
const notices = [...folders].map((folder) => readNotice(shipped(folder)));
writeFileSync(shipped('dist/package/NOTICES.txt'), `${notices.join(`\n\n${'-'.repeat(80)}\n\n`)}\n`);
