import { OpsError } from '#libs/base';
import { createAuditClient } from '#libs/runtime';
import { Expression, limit, takes, windowOptions, type Reader, type ReaderOptions } from '#libs/sources/kit';
import { recipes } from '../catalog/index.ts';
import { openLog, RANGE } from './log.ts';

const Ranged = Expression.refine((query) => query.includes(RANGE), `Use [${RANGE}], so that it covers the window`);
const EventOptions = windowOptions.extend({ limit: limit(100, 1_000) });

export function createReader({ instances }: Pick<ReaderOptions, 'instances'>): Reader {
  const { OPSGATE_AUDIT_URL: url = '', OPSGATE_KEY_AUDIT: key = '' } = instances[0]?.variables ?? {};
  const client = createAuditClient({ url, key });

  return {
    open(run) {
      const log = openLog(client, run);
      return {
        functions: {
          'audit.events': takes('audit.events', [Expression, EventOptions], async (query, { limit, ...window }) => {
            const { entries, truncated } = await log.events(query, log.window(window), limit);
            return { events: entries.map(({ at, event }) => ({ ...event, at })), truncated };
          }),
          'audit.query': takes('audit.query', [Ranged, windowOptions], async (query, window) => ({
            series: await log.totals(query, log.window(window)),
          })),
        },
        async runRecipe(name, params) {
          const recipe = recipes.find((known) => known.name === name);
          if (recipe) return recipe.answer(log, params, run);
          throw new OpsError(`There is no recipe named ${name}.`, { code: 'recipe_unknown' });
        },
      };
    },
  };
}
