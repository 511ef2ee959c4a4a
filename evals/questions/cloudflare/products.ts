import { z } from 'zod';
import { workerRows } from '#demo';
import { answers, covers, lists } from '../../checks/index.ts';
import type { Question, Truth } from '../question.ts';
import { day, events, last, listsWhere, sum, top, totals } from './truth.ts';

/** Fetches a product's rows from the demo's API, for products that the demo's `account` object does not hold. */
async function fetched<Row extends z.ZodRawShape>(
  { cloudflare }: Truth,
  path: string,
  row: Row,
): Promise<z.infer<z.ZodObject<Row>>[]> {
  const response = await fetch(cloudflare.url + path.replace('{account}', cloudflare.accountId), {
    headers: { authorization: `Bearer ${cloudflare.readToken}` },
  });
  return z.object({ result: z.array(z.object(row)) }).parse(await response.json()).result;
}

const name = z.string();

/** Returns the opening lines of a solution program. They read each Worker's totals into `rows`. */
const invocations = (window: string): string => `
  const { from, to } = ${window};
  const { viewer: { accounts: [{ rows }] } } = await cloudflare.graphql(
    'query($id:string,$from:Time,$to:Time){viewer{accounts(filter:{accountTag:$id}){' +
      'rows:workersInvocationsAdaptive(filter:{datetime_geq:$from,datetime_lt:$to},limit:100){sum{requests errors} dimensions{scriptName}}}}}',
    { id: accountId, from, to });`;

export const products: Question[] = [
  {
    id: 'tunnels-unhealthy',
    text: 'Which of our Cloudflare tunnels are not healthy?',
    async expect(truth) {
      const tunnels = await fetched(truth, '/accounts/{account}/cfd_tunnel?is_deleted=false', {
        name,
        status: z.string(),
      });
      return [listsWhere(tunnels, ({ status }) => status !== 'healthy')];
    },
  },
  {
    id: 'pools-unhealthy',
    text: '로드 밸런서 풀 중에 상태가 비정상인 게 뭐야?',
    async expect(truth) {
      const pools = await fetched(truth, '/accounts/{account}/load_balancers/pools', { name, healthy: z.boolean() });
      return [listsWhere(pools, ({ healthy }) => !healthy)];
    },
  },
  {
    id: 'access-applications',
    text: 'Which domains are protected by a Zero Trust Access application?',
    tags: ['raw', 'held-out'],
    async expect(truth) {
      const applications = await fetched(truth, '/accounts/{account}/access/apps', { domain: name });
      const hosts = truth.account.zone('example.com').records.filter((record) => record.name !== 'example.com');
      const domains = applications.map(({ domain }) => domain);
      return [lists(domains, [...domains, ...hosts.map((record) => record.name)])];
    },
    solution: `return cloudflare.list('/accounts/' + accountId + '/access/apps', {}, ['name', 'domain']);`,
  },
  {
    id: 'gateway-list-items',
    text: 'Zero Trust 게이트웨이의 blocked-domains 리스트에 어떤 도메인이 들어 있어?',
    tags: ['raw'],
    async expect(truth) {
      const items = await fetched(truth, '/accounts/{account}/gateway/lists/blocked-domains/items', { value: name });
      const others = await fetched(truth, '/accounts/{account}/gateway/lists/office-networks/items', { value: name });
      const values = (rows: typeof items): string[] => rows.map(({ value }) => value);
      return [lists(values(items), values(others))];
    },
    solution: `const path = '/accounts/' + accountId + '/gateway/lists';
      const { id } = (await cloudflare.list(path)).find((list) => list.name === 'blocked-domains');
      return (await cloudflare.list(path + '/' + id + '/items')).map((item) => item.value);`,
  },
  {
    id: 'workers-unrouted',
    text: 'Which of our Worker scripts have no route on example.com?',
    tags: ['raw', 'combined', 'held-out'],
    async expect(truth) {
      const scripts = await fetched(truth, '/accounts/{account}/workers/scripts', { id: name });
      const routes = await fetched(truth, `/zones/${truth.account.zone('example.com').id}/workers/routes`, {
        script: name,
      });
      const workers = scripts.map(({ id }) => ({ name: id }));
      return [listsWhere(workers, (worker) => !routes.some(({ script }) => script === worker.name))];
    },
    solution: `const routes = await cloudflare.list('/zones/' + (await cloudflare.zone('example.com')).id + '/workers/routes');
      const scripts = await cloudflare.list('/accounts/' + accountId + '/workers/scripts');
      return scripts.map((s) => s.id).filter((id) => !routes.some((r) => r.script === id));`,
  },
  {
    id: 'workers-errors',
    text: '최근 3일 동안 에러가 제일 많이 난 Worker와 에러 수 알려줘',
    expect({ account, now }) {
      const window = last(now, { days: 3 });
      const errors = (rows: { errors: number }[]): number => sum(rows, (row) => row.errors);
      const byScript = totals(workerRows(account, window), (row) => row.scriptName, errors);
      return [...top(1, byScript), covers(window)];
    },
  },
  {
    id: 'workers-invocations',
    text: 'How many times was the image-resizer Worker invoked yesterday?',
    tags: ['raw', 'held-out'],
    expect({ account, now }) {
      const rows = workerRows(account, day(now, -1)).filter((row) => row.scriptName === 'image-resizer');
      return [answers(events(rows)), covers(day(now, -1))];
    },
    solution: `${invocations('time.day(-1)')}
      return rows.find((r) => r.dimensions.scriptName === 'image-resizer').sum.requests;`,
  },
];
