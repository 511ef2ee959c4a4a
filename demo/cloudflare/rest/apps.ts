// Workers and Pages, which can be read here but not changed.
import type { Project, Worker } from '../account/apps.ts';
import type { Zone } from '../account/zones.ts';
import { page, type PageSizes } from '../http/listing.ts';
import { ApiError, found, success, type Reply } from '../http/reply.ts';
import { accountRoute, zoneRoute, type ApiCall, type Route } from '../http/route.ts';
import { seededId, seededUuid } from '../../synthetic/random.ts';
import { PLANTED_SECRET } from './secrets.ts';

const CREATED = '2024-03-11T08:30:00.000000Z';
const ENV_VARS = { API_KEY: { type: 'plain_text', value: PLANTED_SECRET } };

function findWorker({ account, params }: ApiCall): Worker {
  const worker = account.workers.find(({ name }) => name === params.name);
  return found(worker, 10_007, 'This Worker does not exist on your account.');
}

function findProject({ account, params }: ApiCall): Project {
  return found(
    account.projects.find(({ name }) => name === params.name),
    8_000_007,
    'Project not found.',
  );
}

function routesOf({ id, name, role }: Zone): { id: string; pattern: string; script: string }[] {
  return role === 'com' ? [{ id: seededId(id, 'route'), pattern: `api.${name}/*`, script: 'api-gateway' }] : [];
}

function showWorker({ name, crons, deployments }: Worker, { account }: ApiCall): object {
  const routes = account.zones.flatMap(routesOf).filter(({ script }) => script === name);
  return {
    id: name,
    etag: seededId(name),
    handlers: [crons.length > 0 ? 'scheduled' : 'fetch'],
    usage_model: 'standard',
    compatibility_date: '2026-03-01',
    logpush: false,
    routes: routes.length > 0 ? routes : null,
    created_on: CREATED,
    modified_on: deployments[0]?.created_on ?? CREATED,
  };
}

function listDomains({ account }: ApiCall): Reply {
  const zones = account.zones.filter(({ role }) => role === 'com');
  const domainsOf = ({ name: service, hosts }: Worker, { id, name }: Zone): object[] =>
    hosts.map((host) => ({
      id: seededId(id, host),
      hostname: `${host}.${name}`,
      service,
      zone_id: id,
      zone_name: name,
    }));
  return success(zones.flatMap((zone) => account.workers.flatMap((worker) => domainsOf(worker, zone))));
}

function listWorkerDeployments(call: ApiCall): Reply {
  const sizes = { min: 1, max: 100, usual: 10 };
  return page(findWorker(call).deployments, call.query, sizes, undefined, (deployments) => ({ deployments }));
}

function showDeployment(deployment: object | undefined): object | null {
  return deployment ? { ...deployment, env_vars: ENV_VARS } : null;
}

function showProject({ name, deployments }: Project): object {
  const live = deployments.find((each) => each.environment === 'production' && each.latest_stage.status === 'success');
  return {
    id: seededUuid('project', name),
    name,
    subdomain: `${name}.pages.example`,
    domains: [`${name}.pages.example`],
    production_branch: 'main',
    build_config: { build_command: 'npm run build', destination_dir: 'dist', root_dir: '' },
    source: { type: 'github', config: { owner: 'example', repo_name: name } },
    created_on: CREATED,
    latest_deployment: showDeployment(deployments[0]),
    canonical_deployment: showDeployment(live),
    deployment_configs: { production: { env_vars: ENV_VARS } },
  };
}

/** Pages refuses a page that is larger than its usual one. */
function pagesPage<Row>(rows: Row[], { query }: ApiCall, size: number, show: (row: Row) => unknown): Reply {
  if (Number(query.per_page) > size) throw new ApiError(400, 8_000_024, 'Invalid list options provided.');
  const sizes: PageSizes = { min: 1, max: size, usual: size };
  return page(rows, query, sizes, show);
}

const workers = (path: string, handle: (call: ApiCall) => Reply): Route =>
  accountRoute('GET', path, 'workers:read', handle);

export const appRoutes: Route[] = [
  workers('/workers/scripts', (call) => success(call.account.workers.map((worker) => showWorker(worker, call)))),
  workers('/workers/scripts/:name/deployments', listWorkerDeployments),
  workers('/workers/scripts/:name/schedules', (call) =>
    success({ schedules: findWorker(call).crons.map((cron) => ({ cron })) }),
  ),
  workers('/workers/scripts/:name/subdomain', (call) =>
    success({ enabled: findWorker(call).workersDev, previews_enabled: false }),
  ),
  workers('/workers/domains', listDomains),
  zoneRoute('GET', '/workers/routes', 'workers:read', (zone) => success(routesOf(zone))),
  workers('/pages/projects', (call) => pagesPage(call.account.projects, call, 10, showProject)),
  workers('/pages/projects/:name', (call) => success(showProject(findProject(call)))),
  workers('/pages/projects/:name/deployments', (call) =>
    pagesPage(findProject(call).deployments, call, 25, showDeployment),
  ),
];
