// `npm run bench [name…] [--json]`. Runs the named benchmarks, or all, and prints their measurements. A benchmark fails
// only when it gets a wrong result, never for being slow. docs/internals/performance.md has the figures.
import { parseArgs } from 'node:util';

/** Each gives rows of figures by name, and throws if a result is wrong. */
const BENCHMARKS: Record<string, () => Promise<object>> = {
  sandbox: async () => (await import('./sandbox.ts')).benchSandbox(),
  recipes: async () => (await import('./recipes.ts')).benchRecipes(),
  forms: async () => (await import('./forms.ts')).benchForms(),
  'first-look': async () => (await import('./first-look.ts')).benchFirstLook(),
  alerts: async () => (await import('./alerts.ts')).benchAlerts(),
  throughput: async () => (await import('./throughput.ts')).benchThroughput(),
  changes: async () => (await import('./changes.ts')).benchChanges(),
  everyday: async () => (await import('./everyday.ts')).benchEveryday(),
  scale: async () => (await import('./scale.ts')).benchScale(),
  scaling: async () => (await import('./scaling.ts')).benchScaling(),
  async fleet() {
    const [{ benchFleet }, snapshot] = await Promise.all([import('./fleet.ts'), import('./snapshot.ts')]);
    return {
      'ssl.mode': await benchFleet(),
      ...(await snapshot.benchSecondQuestion()),
      'snapshot size': await snapshot.benchSnapshotSize(),
    };
  },
  watches: async () => (await import('./watches.ts')).benchWatches(),
  audit: async () => (await import('./audit.ts')).benchAudit(),
  pii: async () => (await import('./pii.ts')).benchPii(),
  'start-up': async () => (await import('./start-up.ts')).benchStartUp(),
};

const { values, positionals } = parseArgs({ options: { json: { type: 'boolean' } }, allowPositionals: true });
const names = positionals.length > 0 ? positionals : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`There is no benchmark ${unknown}. Choose from ${Object.keys(BENCHMARKS).join(', ')}.`);
  process.exit(1);
}

const results: Record<string, unknown> = {};
for (const name of names) {
  results[name] = await BENCHMARKS[name]?.();
  if (values.json) continue;
  console.log(name);
  console.table(results[name]);
}
if (values.json) console.log(JSON.stringify(names.length === 1 ? Object.values(results)[0] : results));
