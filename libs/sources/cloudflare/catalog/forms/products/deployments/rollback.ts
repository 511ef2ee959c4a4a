// Writes the command that takes a live deployment back. A person runs it; opsgate never does.
import type { Deployment } from './fetch.ts';

/** What a shell and wrangler both take as it is. A name with anything else gets no command. */
const PLAIN = /^\w[\w.-]*$/;
const isPlain = (...words: string[]): boolean => words.every((word) => PLAIN.test(word));

/** The version that gets all of a Worker's traffic, or the id of a Pages deployment. A gradual rollout has none. */
export function versionOf({ product, id, versions = [] }: Deployment): string | undefined {
  return product === 'pages' ? id : versions.find(({ percentage }) => percentage === 100)?.version_id;
}

/** Finds what was wholly live before a deployment. `earlier` has those that went live before it, newest first. */
export function liveBefore(deployment: Deployment, earlier: Deployment[]): Deployment | undefined {
  return earlier.find((other) => ![undefined, versionOf(deployment)].includes(versionOf(other)));
}

/** The command names the account, because another account may have a Worker of the same name. */
export function rollbackCommand(to: Deployment): string | undefined {
  const { product, name, owner } = to;
  const version = versionOf(to) ?? '';
  if (!isPlain(owner.id, name, version)) return undefined;
  if (product === 'worker') return `CLOUDFLARE_ACCOUNT_ID=${owner.id} npx wrangler rollback ${version} --name ${name}`;
  // Wrangler cannot roll Pages back.
  const url = `https://api.cloudflare.com/client/v4/accounts/${owner.id}/pages/projects/${name}/deployments/${version}/rollback`;
  return `curl -X POST -H "Authorization: Bearer $CLOUDFLARE_API_TOKEN" ${url}`;
}
