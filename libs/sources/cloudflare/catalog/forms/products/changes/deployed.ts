// Puts deployments on the timeline, in place of the audit entries that report them.
import pMap from 'p-map';
import type { Window } from '#libs/base';
import { SOURCE, type CloudflareApi } from '../../../api.ts';
import { CONCURRENCY, readOptionalPart } from '../../../kit/scan.ts';
import { listed } from '../../../kit/wording.ts';
import { readWindow, wentLive, type Deployment } from '../deployments/fetch.ts';
import { liveBefore, rollbackCommand, versionOf } from '../deployments/rollback.ts';
import { newestFirst } from '../reading.ts';
import { zonesOf, type ChangedApp } from './apps.ts';
import { changedSomething, type Change } from './change.ts';

const SUMMARIES = {
  worker: { en: 'deploy Worker', ko: '워커 배포' },
  pages: { en: 'deploy Pages project', ko: 'Pages 프로젝트 배포' },
};
/** An id or a commit is shown by its beginning, as Cloudflare's dashboard does. */
const SHORT_ID_CHARS = 8;
/** How far apart a deployment and the calls that made it may be dated. */
const SKEW_MS = 30_000;
/** Matches the paths whose calls make a deployment, and gives the app's name. */
const DEPLOYING =
  /\/(?:workers\/scripts|pages\/projects(?=\/[^/]+\/deployments))\/([^/?]+)(?:\/(?:content|versions|deployments))?(?:\?|$)/;

/** A deployment, with the time at which its build began. */
type Deployed = Change & { startedAt: string };

interface Reach {
  window: Window;
  /** The zones that the apps' hosts may be in. */
  zones: { name: string }[];
  /** How many apps to read, and how many deployments of each. */
  apps: number;
  deployments: number;
}

/** Reads the deployments that went live. Apps that last changed within the window are read first, newest first. */
export async function readDeployed(api: CloudflareApi, apps: ChangedApp[], reach: Reach): Promise<Deployed[]> {
  const isLater = ({ changedAt }: ChangedApp): number => Number(Date.parse(changedAt) >= Date.parse(reach.window.to));
  const ranked = newestFirst(apps, ({ changedAt }) => changedAt).sort((a, b) => isLater(a) - isLater(b));
  if (ranked.length > reach.apps) {
    const { en, ko } = listed(ranked.slice(reach.apps).map(({ name }) => name));
    api.run.incomplete({
      en: `These have changed too, but their deployments were not read, to save calls: ${en}. Ask for the deployments of one by its name.`,
      ko: `다음 항목도 변경되었지만 호출 수를 아끼기 위해 배포 이력은 읽지 않았습니다: ${ko}. 이름을 지정해 배포 이력을 조회해 주세요.`,
    });
  }

  async function readApp(app: ChangedApp): Promise<Deployed[]> {
    const part = { en: `the deployments of ${app.name}`, ko: `${app.name} 배포` };
    const options = { most: reach.deployments, onlyProduction: true };
    const all = await readOptionalPart(api, part, () => readWindow(api, app, reach.window, options));
    const live = (all ?? []).filter(wentLive);
    const zones = zonesOf(app.hosts, reach.zones);
    return live.map((deployment, index) => toChange(deployment, live.slice(index + 1), app.hosts, zones));
  }
  return (await pMap(ranked.slice(0, reach.apps), readApp, { concurrency: CONCURRENCY })).flat();
}

function toChange(deployment: Deployment, earlier: Deployment[], hosts: string[], zones: string[]): Deployed {
  const { at, finished, product, name, author, message, live } = deployment;
  const former = liveBefore(deployment, earlier);
  const rollback = live && former && rollbackCommand(former);
  const versions = [earlier[0] ?? [], deployment].flat().map(sayVersion).join(' → ');
  const difference = message ? `${versions} (${message})` : versions;
  return {
    at: finished,
    startedAt: at,
    source: SOURCE,
    kind: 'deployment',
    actor: author,
    summary: SUMMARIES[product],
    target: name,
    difference: { en: difference, ko: difference },
    zone: zones.length === 1 ? (zones[0] ?? null) : null,
    hosts: hosts.some((host) => host.includes('*')) ? [] : [...new Set(hosts)],
    ...(rollback && { rollback }),
    deployed: { product, zones },
  };
}

function sayVersion(deployment: Deployment): string {
  const short = (id: string): string => id.slice(0, SHORT_ID_CHARS);
  const whole = deployment.commit ?? versionOf(deployment);
  const parts = deployment.versions?.map(({ version_id, percentage }) => `${short(version_id)} ${percentage}%`);
  return whole ? short(whole) : parts?.join(' + ') || short(deployment.id);
}

/** Drops the audit entries of the calls that made a deployment. They tell who made one of Pages, which does not say. */
export function withDeployments(changes: Change[], deployments: Deployed[]): Change[] {
  const left = new Set(changes);
  const byApp = Map.groupBy(changes, deployedApp);
  const joined = deployments.map(({ startedAt, ...deployment }) => {
    const isNear = ({ at }: Change): boolean => Math.abs(Date.parse(at) - Date.parse(startedAt)) <= SKEW_MS;
    const own = byApp.get(`${deployment.deployed?.product} ${deployment.target}`)?.filter(isNear) ?? [];
    for (const change of own) left.delete(change);
    return { ...deployment, actor: deployment.actor ?? own[0]?.logged?.actor_email ?? own[0]?.actor ?? null };
  });
  return [...left, ...joined];
}

/** The product and the name of the app that an audit entry may have deployed. */
function deployedApp(change: Change): string | undefined {
  const { kind, logged } = change;
  if (!logged || logged.action === 'delete' || !changedSomething(change)) return undefined;
  const name = logged.uri ? DEPLOYING.exec(logged.uri)?.[1] : kind === 'worker' && logged.resource_id;
  return name ? `${kind === 'worker' ? 'worker' : 'pages'} ${name}` : undefined;
}
