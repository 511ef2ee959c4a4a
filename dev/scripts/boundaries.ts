// Who may import what, as overrides for oxlint.config.ts. Tests are exempt. `import-circles.ts` checks for circles.
import type { OxlintOverride } from 'oxlint';

/** Imports that are refused, in the form that `no-restricted-imports` takes. */
interface Ban {
  group: string[];
  message: string;
  importNames?: string[];
}

/** Files whose relative imports stay inside one folder. When a file is in several areas, the last one applies. */
interface Area {
  root: string;
  /** The files, or folders with a final slash, that it covers. By default, everything in the root. */
  covers?: string[];
  /** The files outside that it may import all the same, by their path from the root's parent. */
  allowed?: string[];
  /** Likewise, for types alone. */
  allowedTypes?: string[];
  /** What the linter says about any other import from outside. */
  message: string;
  bans: Ban[];
}

const MAX_DEPTH = 5;

const TESTS = { group: ['#test/**', '**/*.test.ts'], message: 'The product imports nothing from its tests.' };
const INTERNALS = {
  group: ['#libs/*/**', '!#libs/sources/kit'],
  message: 'A library is imported whole, as #libs/<name>.',
};
const DEMO = { group: ['#demo'], message: 'Only `up --demo` and the eval load the demo.' };
const PEERS = { group: ['#libs/sources'], message: 'A source knows no other source.' };
const REGISTRY = { group: ['#libs/sources'], message: 'A library takes the sources as an argument.' };
const WRITE = { group: ['**/write/**'], message: "Only a source's index loads its writer." };
const READ = { group: ['**/read/**'], message: 'Every service loads a catalog, so it has no client.' };
const EAGER = {
  group: ['./**'],
  importNames: ['createReader', 'createWriter', 'check'],
  message: 'Load it with import(), so that only the service that needs it does.',
};

const PRODUCT = [TESTS, INTERNALS, DEMO];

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
  allowed: ['services/*/operator.ts', 'libs/sources/*/operator.ts'],
  message: 'The command line reaches a service or a source only through its operator.ts.',
  bans: PRODUCT,
};

const AREAS: Area[] = [
  library,
  // A source is `index.ts`, `catalog/`, `read/` and perhaps `write/`. Writers may import readers, and both the catalog.
  { ...source, bans: [...source.bans, WRITE] },
  { ...source, covers: ['catalog/'], bans: [...source.bans, WRITE, READ] },
  { ...source, covers: ['write/'] },
  { ...source, covers: ['index.ts'], bans: [...source.bans, EAGER] },
  { ...library, root: 'libs/sources/kit' },
  {
    root: 'services/*',
    allowed: ['../package.json'],
    message: 'A service imports only its own files and #libs/<name>. Services meet on the bus.',
    bans: PRODUCT,
  },
  cli,
  { ...cli, covers: ['commands/serve.ts'], allowed: ['services/*/main.ts'] },
  { ...cli, covers: ['commands/eval.ts'], allowed: ['evals/**'] },
  { ...cli, covers: ['commands/up/demo.ts'], allowed: ['demo/**'] },
  {
    root: 'console',
    allowedTypes: ['services/ingest/console/views.ts'],
    message: 'The console runs in a browser, and takes only the types of its views from the server.',
    bans: [{ group: ['#*', '#*/**', 'node:*', 'node:*/**'], message: 'The console imports no server code.' }],
  },
  { root: 'demo', message: 'The demo imports only its own files and #libs/<name>.', bans: [TESTS, INTERNALS] },
  {
    root: 'evals',
    allowed: ['libs/sources/docs/read/search-index.ts'],
    message: 'The eval ships with the product, and asks it as a client does.',
    bans: [TESTS, INTERNALS],
  },
  {
    root: 'evals',
    covers: ['form-prompt.ts', 'readings.ts'],
    allowed: ['services/classifier/by-rules.ts', 'services/classifier/form-call.ts', 'services/ingest/operator.ts'],
    message: 'The evals of how messages are read run the steps that read them, and no others.',
    bans: [TESTS, INTERNALS],
  },
  {
    root: 'evals',
    covers: ['incidents/account.ts'],
    allowed: [
      'libs/sources/cloudflare/read/index.ts',
      'libs/sources/cloudflare/catalog/api.ts',
      'libs/sources/cloudflare/catalog/forms/reports/first-look/examine.ts',
    ],
    message: "The eval of the first look runs Cloudflare's reader, and no service.",
    bans: [TESTS, INTERNALS],
  },
  {
    root: 'evals',
    covers: ['incidents/watches.ts', 'incidents/week.ts'],
    allowed: [
      ...['examine', 'read'].map((name) => `libs/sources/cloudflare/catalog/forms/reports/first-look/${name}.ts`),
      ...['frame', 'judge', 'reading', 'series'].map((name) => `libs/sources/kit/first-look/${name}.ts`),
      ...['anomaly', 'judge', 'time'].map((name) => `services/ingest/watches/judging/${name}.ts`),
    ],
    message: 'The eval of anomaly watches runs the first look and the judge of a watch, and no service.',
    bans: [TESTS, INTERNALS],
  },
];

/** The linter sees an import as it is written, so each depth needs its own count of `../` to leave the root. */
function toOverrides({ root, covers = [''], allowed = [], allowedTypes = [], message, bans }: Area): OxlintOverride[] {
  const below = (folder: string): string[] =>
    Array.from({ length: MAX_DEPTH }, (_, depth) => `${folder}${'*/'.repeat(depth)}*`);
  return covers
    .flatMap((path) => (path.endsWith('.ts') ? path : below(path)))
    .map((path) => {
      const out = '../'.repeat(path.split('/').length);
      const patterns = [
        { group: [`${out}**`, ...[...allowed, ...allowedTypes].map((file) => `!${out}${file}`)], message },
        ...bans,
      ];
      const paths = allowedTypes.map((file) => ({ name: out + file, allowTypeImports: true, message }));
      return { files: [`${root}/${path}`], rules: { 'no-restricted-imports': ['error', { paths, patterns }] } };
    });
}

const MAKING_A_WRITER = { property: 'createWriter', message: 'Only the approval service can write.' };

export const boundaries: OxlintOverride[] = [
  ...AREAS.flatMap(toOverrides),
  { files: ['**'], rules: { 'no-restricted-properties': ['error', MAKING_A_WRITER] } },
  { files: ['services/approval/writers.ts'], rules: { 'no-restricted-properties': 'off' } },
];
