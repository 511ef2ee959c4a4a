// What must hold for each watch of a fault run.

/** One watch, which reports every minute. Instants are ISO times. */
export interface WatchHistory {
  id: string;
  /** Every instant that its schedule planned. */
  planned: string[];
  /** Its requests in the audit log. */
  requests: { plannedAt: string; questions: number; outcomes: string[] }[];
  /** Its reports. `standsForMissed` is set on one that says that earlier runs were missed. */
  reports: { plannedAt: string; standsForMissed: boolean }[];
}

export const WATCH_CHECKS = {
  *'each planned run happens once'(watches) {
    for (const { id, planned, requests } of watches) {
      for (const [at, own] of Map.groupBy(requests, ({ plannedAt }) => plannedAt)) {
        const [{ questions, outcomes } = { questions: 0, outcomes: [] }] = own;
        if (!planned.includes(at)) yield `${id} ran for ${at}, which was not planned`;
        if (own.length > 1 || questions !== 1 || outcomes.length !== 1)
          yield `${id} has ${own.length} requests, ${questions} questions and ${outcomes.length} outcomes for ${at}`;
      }
    }
  },

  *'no run is lost in silence'(watches) {
    for (const { id, planned, requests, reports } of watches) {
      for (const at of planned.filter((each) => !requests.some(({ plannedAt }) => plannedAt === each))) {
        const next = requests
          .map(({ plannedAt }) => plannedAt)
          .toSorted()
          .find((later) => later > at);
        const report = reports.find(({ plannedAt }) => plannedAt === next);
        if (!next || report?.standsForMissed === false) yield `${id} missed ${at}, and no late run stands for it`;
      }
    }
  },

  *'each answered run is reported once'(watches) {
    for (const { id, requests, reports } of watches) {
      const answered = requests.filter(({ outcomes }) => outcomes.includes('answered'));
      if (answered.length === 0) yield `${id} was never answered`;
      for (const { plannedAt } of answered) {
        const { length } = reports.filter((report) => report.plannedAt === plannedAt);
        if (length !== 1) yield `${id} has ${length} reports for ${plannedAt}`;
      }
    }
  },
} satisfies Record<string, (watches: WatchHistory[]) => Iterable<string>>;
