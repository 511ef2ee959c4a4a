import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { shipped } from '#libs/base';
import { allSources } from '#libs/sources';

const from = (path) => `export { thing } from '${path}';`;
const lazily = (path) => `await import('${path}');`;
const typeFrom = (path) => `export type { Thing } from '${path}';`;

/** A file, one line of it, and words of the complaint. With no words, the line is allowed. */
const PLANTED = [
  ['services/query/a.ts', from('../approval/store.ts'), 'meet on the bus'],
  ['services/query/a.ts', typeFrom('../audit/operator.ts'), 'meet on the bus'],
  ['services/query/model/a.ts', lazily('../../approval/writers.ts'), 'meet on the bus'],
  ['services/query/model/a.ts', from('../inquiry.ts')],
  ['services/query/a.ts', from('../../libs/gate/gate.ts'), 'only its own files'],
  ['services/query/a.ts', from('../../cli/client.ts'), 'only its own files'],
  ['services/query/a.ts', from('#libs/gate')],

  ['libs/gate/a.ts', from('../config/policy.ts'), 'A library imports only'],
  ['libs/logql/api/a.ts', from('../../base/time.ts'), 'A library imports only'],
  ['libs/logql/api/a.ts', from('../time.ts')],
  ['libs/gate/a.ts', from('../../services/query/main.ts'), 'A library imports only'],
  ['libs/gate/a.ts', from('#libs/logql/api'), 'imported whole'],
  ['libs/gate/a.ts', from('#demo'), 'load the demo'],

  ['libs/sources/loki/read/index.ts', from('../../tempo/read/api.ts'), 'A source imports only'],
  ['libs/sources/sql/read/a.ts', from('../../loki/read/index.ts'), 'A source imports only'],
  ['libs/sources/loki/read/index.ts', from('#libs/sources/kit')],
  ['libs/gate/a.ts', from('#libs/sources'), 'takes the sources'],
  ['libs/sources/kit/a.ts', from('#libs/sources'), 'takes the sources'],
  ['services/query/a.ts', from('#libs/sources')],
  ['libs/sources/loki/read/index.ts', from('#libs/sources'), 'no other source'],
  ['libs/sources/loki/read/index.ts', from('#libs/sources/tempo'), 'imported whole'],
  ['libs/sources/mcp/catalog/index.ts', from('../read/index.ts'), 'has no client'],
  ['libs/sources/mcp/catalog/index.ts', from('../write/index.ts'), 'loads its writer'],
  ['libs/sources/github/catalog/rules/a.ts', from('../../read/client.ts'), 'has no client'],
  ['libs/sources/github/catalog/a.ts', typeFrom('../read/client.ts'), 'has no client'],
  ['libs/sources/github/index.ts', "export { createReader } from './read/index.ts';", 'Load it with import()'],
  ['libs/sources/github/index.ts', lazily('./write/index.ts')],

  ['libs/sources/github/read/a.ts', lazily('../write/index.ts'), 'loads its writer'],
  ['libs/sources/github/operator.ts', from('./write/index.ts'), 'loads its writer'],
  ['libs/sources/github/write/a.ts', from('../read/client.ts')],
  ['services/query/a.ts', from('#libs/sources/github/write'), 'imported whole'],
  ['services/query/a.ts', 'const { createWriter } = await source.write();', 'Only the approval service'],
  ['cli/a.ts', '(await source.write()).createWriter(options);', 'Only the approval service'],
  ['services/approval/writers.ts', 'const { createWriter } = await source.write();'],

  ['services/query/a.ts', from('#test/system'), 'from its tests'],
  ['libs/gate/a.ts', from('./gate.test.ts'), 'from its tests'],
  ['libs/gate/a.ts', from('../../dev/bench/measure.ts'), 'A library imports only'],
  ['cli/a.ts', from('../dev/faults/main.ts'), 'its operator.ts'],
  ['demo/a.ts', from('../test/support/gate.ts'), 'The demo imports only'],
  ['evals/a.ts', from('../dev/bench/measure.ts'), 'ships with the product'],
  ['evals/a.ts', from('#test/system'), 'from its tests'],
  ['libs/gate/a.test.ts', from('#test/run')],

  ['console/ask/a.tsx', from('#libs/messages'), 'no server code'],
  ['console/ask/a.tsx', from('node:fs/promises'), 'no server code'],
  ['console/ask/a.tsx', typeFrom('../../services/ingest/results.ts'), 'runs in a browser'],
  ['console/views.ts', from('../services/ingest/console/views.ts'), 'runs in a browser'],
  ['console/views.ts', typeFrom('../services/ingest/console/views.ts')],

  ['cli/commands/backup/a.ts', from('../../../services/approval/store.ts'), 'its operator.ts'],
  ['cli/commands/backup/a.ts', from('../../../services/approval/operator.ts')],
  ['cli/a.ts', from('../libs/sources/cloudflare/read/survey.ts'), 'its operator.ts'],
  ['cli/a.ts', lazily('../services/query/main.ts'), 'its operator.ts'],
  ['cli/commands/serve.ts', lazily('../../services/query/main.ts')],
  ['cli/a.ts', from('../demo/serve.ts'), 'its operator.ts'],
].map(([file, code, words], index) => ({ file, code, words, line: index + 1 }));

const project = mkdtempSync(join(tmpdir(), 'opsgate-boundaries-'));
afterAll(() => rmSync(project, { recursive: true }));

let complaints;
beforeAll(() => {
  for (const file of ['package.json', 'oxlint.config.ts', 'dev/scripts/boundaries.ts'])
    cpSync(shipped(file), join(project, file));
  symlinkSync(shipped('node_modules'), join(project, 'node_modules'));
  const files = new Set(PLANTED.map(({ file }) => file));
  for (const file of files) {
    // A module may export a name only once.
    const lines = PLANTED.map((each) => (each.file === file ? each.code.replace(/hing\b/, `hing${each.line}`) : ''));
    mkdirSync(dirname(join(project, file)), { recursive: true });
    writeFileSync(join(project, file), lines.join('\n'));
  }
  const { stdout } = spawnSync(shipped('node_modules/.bin/oxlint'), ['--format=json', ...files], { cwd: project });
  complaints = JSON.parse(stdout.toString()).diagnostics.filter(({ code }) => code.includes('no-restricted'));
});

const complaintsAbout = ({ file, line }) =>
  complaints
    .filter(({ filename, labels }) => filename === file && labels[0].span.line === line)
    .map(({ message, help }) => `${message} ${help}`);

test.for(PLANTED.filter(({ words }) => words))('$file may not: $code', (planted) => {
  expect(complaintsAbout(planted)).toContainEqual(expect.stringContaining(planted.words));
});

test.for(PLANTED.filter(({ words }) => !words))('$file may: $code', (planted) => {
  expect(complaintsAbout(planted)).toEqual([]);
});

test.for(allSources.map(({ catalog }) => catalog.name))(
  'the source %s has the shape that these rules assume',
  (name) => {
    const { write } = allSources.find(({ catalog }) => catalog.name === name)!;
    const parts = ['catalog', 'read', ...(write ? ['write'] : [])];
    const folder = shipped(`libs/sources/${name}`);
    // `operator.ts` is what the command line may import.
    const found = readdirSync(folder).filter((entry) => entry !== 'operator.ts');
    expect(found.sort()).toEqual([...parts, 'index.ts'].sort());
    for (const part of parts) expect(readdirSync(join(folder, part))).toContain('index.ts');
  },
);
