interface Row {
  id: number;
  service: string;
  level: string | undefined;
  ms: number;
  message: string;
}

/** The host functions. This closes over nothing, because the peer runs its source text inside workerd. */
export function createTools(): Record<string, (query: unknown) => Promise<unknown>> {
  const row = (id: number): Row => ({
    id,
    service: `svc-${String(id % 40).padStart(2, '0')}`,
    level: ['info', 'warn', 'error'][id % 3],
    ms: (id * 7919) % 1000,
    message: `request ${String(id).padStart(8, '0')} handled by upstream`,
  });
  const rows = (from: number, count: number): Row[] => Array.from({ length: count }, (_, index) => row(from + index));
  const pages = Array.from({ length: 300 }, (_, page) => rows(page * 50, 50));
  const pageOf = (query: unknown): Row[] | undefined => pages[(query as { page: number }).page];
  let all: Row[] | undefined;
  return {
    small: async (query) => pageOf(query)?.slice(0, 20),
    page: async (query) => pageOf(query),
    dump: async () => (all ??= rows(0, 49_000)),
  };
}

function totalMs(from: number, count: number, step = 1): number {
  return Array.from({ length: count }, (_, index) => ((from + index * step) * 7919) % 1000).reduce((a, b) => a + b);
}

const busiest = Array.from({ length: 40 }, (_, service) => totalMs(service, 1225, 40))
  .sort((a, b) => b - a)
  .slice(0, 5);

/** `n` is written into the source, so no two runs share code. */
export interface Workload {
  samples: number;
  code(n: number): string;
  expected(n: number): unknown;
}

export const workloads: Record<string, Workload> = {
  // No host call.
  W1: { samples: 200, code: (n) => `const run = ${n}; return 1 + 1;`, expected: () => 2 },
  // Three calls of 2 KB, one after another.
  W2: {
    samples: 200,
    code: (n) => `
      const a = await tools.small({ page: 0 });
      const b = await tools.small({ page: a[1].id });
      const c = await tools.small({ page: b[0].id });
      return ${n} + a.length + b.length + c[0].id;`,
    expected: (n) => n + 2540,
  },
  // 300 calls of 5 KB at once.
  W3: {
    samples: 25,
    code: (n) => `
      const pages = await Promise.all(Array.from({ length: 300 }, (_, page) => tools.page({ page })));
      return pages.flat().reduce((sum, r) => sum + r.ms, ${n});`,
    expected: (n) => n + totalMs(0, 15_000),
  },
  // One call of 5 MB, grouped and sorted.
  W4: {
    samples: 15,
    code: (n) => `
      const groups = {};
      for (const r of await tools.dump({})) (groups[r.service] ??= []).push(r.ms);
      const sums = Object.values(groups).map((ms) => ms.sort((a, b) => a - b).reduce((a, b) => a + b, 0));
      return [${n}, ...sums.sort((a, b) => b - a).slice(0, 5)];`,
    expected: (n) => [n, ...busiest],
  },
};
