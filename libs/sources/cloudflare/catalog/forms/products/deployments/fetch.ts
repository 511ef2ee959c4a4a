// Fetches the deployments of Workers and of Pages projects, in one shape.
import pMap from 'p-map';
import { z } from 'zod';
import type { Window } from '#libs/base';
import type { Form } from '#libs/messages';
import type { Account, CloudflareApi } from '../../../api.ts';
import { lenient, Text } from '../../../kit/parse.ts';
import { collect, CONCURRENCY, tryRead } from '../../../kit/scan.ts';
import { listProjects, PagesDeployment } from '../pages.ts';
import { listOf, newestFirst, onlyNamed, readEachAccount, requiredValues, warnIfMany, type Owned } from '../reading.ts';
import { listWorkers } from '../workers.ts';

/** The newest deployments are read first, and up to `MAX_DEPLOYMENTS` only if the window reaches further back. */
const FIRST_DEPLOYMENTS = 10;
const MAX_DEPLOYMENTS = 200;

/** A Worker or a Pages project. */
export type App = { name: string } & ({ product: 'worker' } | { product: 'pages'; liveId: string | undefined });

export type Deployment = Owned<z.infer<typeof PagesDeployment>> & {
  name: string;
  product: App['product'];
  author: string | null;
  live: boolean;
  /** For a Worker: the versions among which the traffic is split. */
  versions?: z.infer<typeof Version>[];
};

const Version = z.object({ version_id: z.string(), percentage: z.number() });

/** A Worker's deployment exists only if it succeeded. */
const WorkerDeployment = z
  .object({
    id: z.string(),
    created_on: z.string(),
    source: Text,
    author_email: Text,
    annotations: lenient(z.object({ 'workers/message': Text })),
    versions: lenient(z.array(Version)),
  })
  .transform(({ id, created_on, source, author_email, annotations, versions }) => ({
    id,
    at: created_on,
    finished: created_on,
    versions: versions ?? [],
    environment: 'production',
    status: 'success',
    source,
    branch: null,
    commit: null,
    url: null,
    message: annotations?.['workers/message'] ?? null,
    author: author_email || null,
  }));

export async function fetchDeployments(api: CloudflareApi, form: Form, window: Window): Promise<Deployment[]> {
  const products = requiredValues(form, 'product') ?? ['worker', 'pages'];
  const names = requiredValues(form, 'name');
  const every = await readEachAccount(api, (account) => listApps(api, account, products, names));
  const apps = onlyNamed(every, names, {
    en: 'Worker or Pages project',
    ko: '워커나 Pages 프로젝트를',
  });
  await warnIfMany(api, apps);
  const results = await pMap(apps, (app) => tryRead(api, app, () => readWindow(api, app, window)), {
    concurrency: CONCURRENCY,
  });
  return newestFirst(collect(api, results).rows, ({ at }) => at);
}

/** Each product needs its own permission. If both are refused, the account fails. */
async function listApps(
  api: CloudflareApi,
  account: Account,
  products: string[],
  names: string[] = [],
): Promise<App[]> {
  const workers = async (): Promise<App[]> =>
    (await listWorkers(api, account)).map(({ name }) => ({ name, product: 'worker' }));
  const pages = async (): Promise<App[]> =>
    (await listProjects(api, account)).map(({ name, canonical_deployment }) => ({
      name,
      product: 'pages',
      liveId: canonical_deployment?.id,
    }));
  const parts = [
    { product: 'worker', name: 'Workers', read: workers },
    { product: 'pages', name: 'Pages', read: pages },
  ].filter(({ product }) => products.includes(product));
  const results = await pMap(parts, (part) => tryRead(api, part, part.read));
  const { rows } = collect(api, results);
  // A name that was not found may belong to the product that could not be read.
  const failed = results.find((result) => 'error' in result);
  if (failed && names.some((wanted) => !rows.some(({ name }) => name === wanted))) throw failed.error;
  return rows;
}

/** Whether a deployment has served production. A preview or a failed build never has. */
export function wentLive({ environment, status }: Pick<Deployment, 'environment' | 'status'>): boolean {
  return environment === 'production' && status === 'success';
}

/** Reads an app's deployments, newest first, back to before the window or until there are `most`. */
export async function readWindow(
  api: CloudflareApi,
  app: Owned<App>,
  window: Window,
  { most = MAX_DEPLOYMENTS, onlyProduction = false } = {},
): Promise<Deployment[]> {
  const mayHaveMore = (found: Deployment[], limit: number): boolean =>
    found.length >= limit && found.every(({ at }) => Date.parse(at) >= Date.parse(window.from));
  const first = await readNewest(api, app, FIRST_DEPLOYMENTS, onlyProduction);
  if (!mayHaveMore(first, FIRST_DEPLOYMENTS)) return first;
  const more = most > FIRST_DEPLOYMENTS ? await readNewest(api, app, most, onlyProduction) : first;
  if (mayHaveMore(more, most)) {
    api.run.incomplete({
      en: `Only the newest ${most} deployments of ${app.name} were read.`,
      ko: `${app.name}의 최근 배포 ${most}건만 읽었습니다.`,
    });
  }
  return more;
}

async function readNewest(
  api: CloudflareApi,
  app: Owned<App>,
  limit: number,
  onlyProduction: boolean,
): Promise<Deployment[]> {
  const { name, product, owner, account } = app;
  const common = { name, product, owner, account };
  if (app.product === 'worker') {
    const found = await listOf(api, owner, `workers/scripts/${name}/deployments`, WorkerDeployment, { limit });
    return found.map((deployment, index) => ({ ...deployment, ...common, live: index === 0 }));
  }
  const query = onlyProduction ? { env: 'production' } : {};
  const found = await listOf(api, owner, `pages/projects/${name}/deployments`, PagesDeployment, { limit, query });
  return found.map((deployment) => ({ ...deployment, ...common, author: null, live: deployment.id === app.liveId }));
}
