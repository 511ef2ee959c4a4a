// Who may import what, as overrides for oxlint.config.ts. Tests are exempt.
import type { OxlintOverride } from 'oxlint';

interface Ban {
  group: string[];
  message: string;
  importNames?: string[];
}

/** Files whose relative imports stay inside one folder. Where several zones hold a file, the last decides. */
interface Zone {
  root: string;
  /** Its files, and folders with a final slash. By default, all that is in the root. */
  holds?: string[];
  /** What it may import from outside, by its path from the root's parent. */
  doors?: string[];
  typeDoors?: string[];
  message: string;
  bans: Ban[];
}

const MAX_DEPTH = 5;

const TESTS = { group: ['#test/**', '**/*.test.ts'], message: 'The product imports nothing from its tests.' };
const INNARDS = {
  group: ['#libs/*/**', '!#libs/sources/kit'],
  message: 'A library is imported whole, as #libs/<name>.',
};
const DEMO = { group: ['#demo'], message: 'Only `up --demo` and the eval load the demo.' };
const PEERS = { group: ['#libs/sources'], message: 'A source knows no other source.' };
const REGISTRY = { group: ['#libs/sources'], message: 'A library takes the sources as an argument.' };
const WRITE = { group: ['**/write/**', '**/write.ts'], message: "Only a source's index loads its writer." };
const READ = { group: ['**/read/**', '**/read.ts'], message: 'Every service loads a catalog, so it has no client.' };
const EAGER = {
  group: ['./**'],
  importNames: ['createReader', 'createWriter', 'check'],
  message: 'Load it with import(), so that only the service that needs it does.',
};

const PRODUCT = [TESTS, INNARDS, DEMO];

const library = {
  root: 'libs/*',
  message: 'A library imports only its own files and #libs/<name>.',
  bans: [...PRODUCT, REGISTRY],
};
const source = {
  root: 'libs/sources/*',
  message: 'A source imports only its own files and #libs/<name>.',
  bans: [...PRODUCT, PEERS],
};
const cli = {
  root: 'cli',
  doors: ['services/*/operator.ts', 'libs/sources/*/operator.ts'],
  message: 'The command line reaches a service or a source only through its operator.ts.',
  bans: PRODUCT,
};

const ZONES: Zone[] = [
  library,
  { ...source, bans: [...source.bans, WRITE] },
  { ...source, holds: ['catalog.ts', 'catalog/', 'recipes/'], bans: [...source.bans, WRITE, READ] },
  { ...source, holds: ['write.ts', 'write/'] },
  { ...source, holds: ['index.ts'], bans: [...source.bans, EAGER] },
  { ...library, root: 'libs/sources/kit' },
  {
    root: 'services/*',
    doors: ['../package.json'],
    message: 'A service imports only its own files and #libs/<name>. Services meet on the bus.',
    bans: PRODUCT,
  },
  cli,
  { ...cli, holds: ['commands/serve.ts'], doors: ['services/*/main.ts'] },
  { ...cli, holds: ['commands/eval.ts'], doors: ['evals/**'] },
  { ...cli, holds: ['commands/up/demo.ts'], doors: ['demo/**'] },
  {
    root: 'console',
    typeDoors: ['services/ingest/console/views.ts'],
    message: 'The console runs in a browser, and takes only the types of its views from the server.',
    bans: [{ group: ['#*', '#*/**', 'node:*', 'node:*/**'], message: 'The console imports no server code.' }],
  },
  { root: 'demo', message: 'The demo imports only its own files and #libs/<name>.', bans: [TESTS, INNARDS] },
  {
    root: 'evals',
    doors: ['libs/sources/docs/read/search-index.ts'],
    message: 'The eval ships with the product, and asks it as a client does.',
    bans: [TESTS, INNARDS],
  },
];

/** The linter sees an import as it is written, so each depth has its own way out of the root. */
function overridesOf({ root, holds = [''], doors = [], typeDoors = [], message, bans }: Zone): OxlintOverride[] {
  const below = (folder: string): string[] =>
    Array.from({ length: MAX_DEPTH }, (_, depth) => `${folder}${'*/'.repeat(depth)}*`);
  return holds
    .flatMap((path) => (path.endsWith('.ts') ? path : below(path)))
    .map((path) => {
      const out = '../'.repeat(path.split('/').length);
      const patterns = [
        { group: [`${out}**`, ...[...doors, ...typeDoors].map((door) => `!${out}${door}`)], message },
        ...bans,
      ];
      const paths = typeDoors.map((door) => ({ name: out + door, allowTypeImports: true, message }));
      return { files: [`${root}/${path}`], rules: { 'no-restricted-imports': ['error', { paths, patterns }] } };
    });
}

const MAKING_A_WRITER = { property: 'createWriter', message: 'Only the approval service can write.' };

export const boundaries: OxlintOverride[] = [
  ...ZONES.flatMap(overridesOf),
  { files: ['**'], rules: { 'no-restricted-properties': ['error', MAKING_A_WRITER] } },
  { files: ['services/approval/writers.ts'], rules: { 'no-restricted-properties': 'off' } },
];
