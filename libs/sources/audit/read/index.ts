import type { Window } from '#libs/base';
import { formatCount } from '#libs/messages';
import { createAuditClient, type AuditClient } from '#libs/runtime';
import {
  defineFunction,
  QueryText,
  limitOption,
  requireRecipe,
  windowOptions,
  type Reader,
  type ReaderOptions,
  type Run,
} from '#libs/sources/kit';
import { RANGE, type AuditLog } from '../catalog/api.ts';
import { recipes } from '../catalog/index.ts';
import { periodWindow } from '../catalog/period.ts';

const Ranged = QueryText.refine((query) => query.includes(RANGE), `Use [${RANGE}], so that it covers the window`);
const EventOptions = windowOptions.extend({ limit: limitOption(100, 1_000) });

export function createReader({ instances }: Pick<ReaderOptions, 'instances'>): Reader {
  const { OPSGATE_AUDIT_URL: url = '', OPSGATE_KEY_AUDIT: key = '' } = instances[0]?.variables ?? {};
  const client = createAuditClient({ url, key });

  return {
    open(run) {
      const log = openLog(client, run);
      return {
        functions: {
          'audit.events': defineFunction(
            'audit.events',
            [QueryText, EventOptions],
            async (query, { limit, ...window }) => {
              const { entries, truncated } = await log.events(query, log.window(window), limit);
              return { events: entries.map(({ at, event }) => ({ ...event, at })), truncated };
            },
          ),
          'audit.query': defineFunction('audit.query', [Ranged, windowOptions], async (query, window) => ({
            series: await log.totals(query, log.window(window)),
          })),
        },
        runRecipe: async (name, params) => requireRecipe(recipes, name).answer(log, params, run),
      };
    },
  };
}

function openLog(client: AuditClient, run: Run): AuditLog {
  function pass<Result>(query: string, window: Window, send: () => Promise<Result>): Promise<Result> {
    const call = { class: 'read', read: query, summary: `LogQL ${query}` } as const;
    return run.pass({ source: 'audit', instance: 'default' }, call, () => {
      run.window(window);
      return send();
    });
  }

  return {
    window: (params) => periodWindow(params, run),

    async events(query, window, limit) {
      const entries = await pass(query, window, () =>
        Array.fromAsync(client.entries({ query, ...window, limit: limit + 1 }, run.signal)),
      );
      const truncated = entries.length > limit;
      if (truncated) {
        run.incomplete({
          en: `Only the newest ${formatCount(limit)} events were read. Ask about a shorter period for the rest.`,
          ko: `최근 이벤트 ${formatCount(limit)}건만 조회했습니다. 나머지는 기간을 줄여서 질문해 주세요.`,
        });
      }
      return { entries: entries.slice(0, limit), truncated };
    },

    totals(query, window) {
      const ranged = query.replaceAll(RANGE, `${(Date.parse(window.to) - Date.parse(window.from)) / 1000}s`);
      return pass(ranged, window, () => client.instant(ranged, window.to, run.signal));
    },
  };
}
