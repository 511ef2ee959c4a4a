// What to put in each system that sends alerts. `init` and `doctor` both print it.
import { commandName } from '#libs/base';
import type { Environment } from '#libs/config';
import { localUrl } from './data-directory/files.ts';

/** The address of each receiver, without any credentials that `OPSGATE_URL` holds. */
function receiverUrl(env: Environment, sender: string): string {
  const base = URL.parse(env.OPSGATE_URL ?? '');
  const origin = base
    ? base.origin + base.pathname.replace(/\/+$/, '')
    : localUrl(env.OPSGATE_HOST ?? '127.0.0.1', env.OPSGATE_PORT ?? 8470);
  return `${origin}/v1/alerts/${sender}`;
}

export const keyCommand = (): string => `${commandName()} keys create alertmanager --role alert --source docs`;

/** An entry for `receivers` in alertmanager.yml. It is YAML on one line, so that any report can hold it. */
export function alertmanagerReceiver(env: Environment, keyFile = '/etc/alertmanager/opsgate.key'): string {
  const authorization = `http_config: {authorization: {credentials_file: ${keyFile}}}`;
  const webhook = `url: "${receiverUrl(env, 'alertmanager')}", send_resolved: true, max_alerts: 1000, ${authorization}`;
  return `{name: opsgate, webhook_configs: [{${webhook}}]}`;
}

export function receiverLines(env: Environment): string[] {
  return [
    `Alertmanager: route to this entry of receivers, with the key in that file: ${alertmanagerReceiver(env)}`,
    `Grafana: add a Webhook contact point with the URL ${receiverUrl(env, 'grafana')}, the authorization scheme Bearer, and the key as its credentials.`,
    `Cloudflare: under Notifications, add a webhook with the key as its secret, at a public HTTPS address that leads to ${receiverUrl(env, 'cloudflare')}. With no such address, say "watch Cloudflare alerts" to opsgate.`,
  ];
}
