import type { Window } from '#libs/base';
import { formatCount } from '#libs/messages';
import type { AuditClient, AuditEntry } from '#libs/runtime';
import type { Run } from '#libs/sources/kit';
import { windowOf, type PeriodParams } from '../catalog/period.ts';

export const RANGE = '$__range';

/** The audit log as one request sees it. Every read passes the gate. */
export interface AuditLog {
  window(params: PeriodParams): Window;
  /** Newest first. */
  events(query: string, window: Window, limit: number): Promise<{ entries: AuditEntry[]; truncated: boolean }>;
  /** A metric query whose `$__range` is the window. */
  totals(query: string, window: Window): ReturnType<AuditClient['instant']>;
}

export function openLog(client: AuditClient, run: Run): AuditLog {
  function pass<Result>(query: string, window: Window, send: () => Promise<Result>): Promise<Result> {
    const verdict = { class: 'read', read: query, summary: `LogQL ${query}` } as const;
    return run.pass({ source: 'audit', instance: 'default' }, verdict, () => {
      run.window(window);
      return send();
    });
  }

  return {
    window: (params) => windowOf(params, run),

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
