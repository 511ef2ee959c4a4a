// The programs of the sandbox benchmark. Our sandbox and the peer, @cloudflare/codemode, both run them.
import { fieldPicker } from '../../libs/sources/cloudflare/read/fields.ts';

interface Row {
  id: number;
  service: string;
  level: string | undefined;
  ms: number;
  message: string;
}

interface Query {
  page?: number;
  fields?: string[];
}

/** The host functions, which the peer runs inside workerd. `fields` are picked at each call, as `cloudflare.list` does. */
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
  const tool =
    (read: (page: number) => Row[] | undefined) =>
    async (query: unknown): Promise<unknown> => {
      const { page = 0, fields } = query as Query;
      return fields ? read(page)?.map(fieldPicker(fields)) : read(page);
    };
  let all: Row[] | undefined;
  return {
    small: tool((page) => pages[page]?.slice(0, 20)),
    page: tool((page) => pages[page]),
    dump: tool(() => (all ??= rows(0, 49_000))),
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
  /** How many runs one side makes back to back before the other's turn. One, unless given. */
  inARow?: number;
  code(n: number): string;
  expected(n: number): unknown;
}

const noCall: Workload = { samples: 200, code: (n) => `const run = ${n}; return 1 + 1;`, expected: () => 2 };

/** Three calls of 2 KB, one after another. */
const threeCalls: Workload = {
  samples: 200,
  code: (n) => `
    const a = await tools.small({ page: 0 });
    const b = await tools.small({ page: a[1].id });
    const c = await tools.small({ page: b[0].id });
    return ${n} + a.length + b.length + c[0].id;`,
  expected: (n) => n + 2540,
};

/** 300 calls of 5 KB at once. */
const manyCalls = (query: string): Workload => ({
  samples: 25,
  code: (n) => `
    const pages = await Promise.all(Array.from({ length: 300 }, (_, page) => tools.page(${query})));
    return pages.flat().reduce((sum, r) => sum + r.ms, ${n});`,
  expected: (n) => n + totalMs(0, 15_000),
});

/** One call of 5 MB, grouped and sorted. */
const largeCall = (query: string): Workload => ({
  samples: 15,
  code: (n) => `
    const groups = {};
    for (const r of await tools.dump(${query})) (groups[r.service] ??= []).push(r.ms);
    const sums = Object.values(groups).map((ms) => ms.sort((a, b) => a - b).reduce((a, b) => a + b, 0));
    return [${n}, ...sums.sort((a, b) => b - a).slice(0, 5)];`,
  expected: (n) => [n, ...busiest],
});

export const workloads: Record<string, Workload> = {
  W1: { ...noCall, inARow: 20 },
  W2: { ...threeCalls, inARow: 20 },
  W3: manyCalls('{ page }'),
  W4: largeCall('{}'),
  'W1, 5 ms apart': noCall,
  'W2, 5 ms apart': threeCalls,
  'W3, only its fields': manyCalls(`{ page, fields: ['ms'] }`),
  'W4, only its fields': largeCall(`{ fields: ['service', 'ms'] }`),
};
