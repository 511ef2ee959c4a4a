// Decides which settings go into containers, and refuses those that would not work there.
import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';
import { OpsError } from '#libs/base';
import type { Config, Environment, Settings } from '#libs/config';
import { SERVICES } from '#libs/runtime';
import { ENV_FILE, parseEnvLines, readEnvFile, variablesIn, type EnvLine } from '../../environment/env-file.ts';
import { describeMistake, groupMistakes } from '../../environment/mistakes.ts';
import { environmentFor } from '../../launcher/service-environment.ts';
import { CONTAINER_SETTINGS } from './services.ts';

/** These describe this machine, so a container gets them only if `.env` sets them. */
const MACHINE_VARIABLES = /^(NODE_\w+|(HTTPS?|NO)_PROXY|SSL_CERT_FILE)$/i;
const NEVER_CARRIED = /^(TMPDIR|SSL_CERT_DIR)$/i;
/** These variables are used only for links in answers. A browser opens the links, so a loopback address is fine. */
const LINK_VARIABLES = /^GRAFANA_URL/;

/** The variables that some container needs. */
export function portableVariables(env: Environment, policy: Config): Environment {
  const stated = new Set(Object.keys(variablesIn(readEnvFile())));
  const used = new Set(SERVICES.flatMap((service) => Object.keys(environmentFor(service, env, '', policy))));
  used.add('NATS_REPLICAS');
  const isCarried = (name: string): boolean =>
    used.has(name) &&
    !(name in CONTAINER_SETTINGS) &&
    !NEVER_CARRIED.test(name) &&
    (stated.has(name) || !MACHINE_VARIABLES.test(name));
  return Object.fromEntries(Object.entries(env).filter(([name]) => isCarried(name)));
}

/**
 * Throws an error that lists every setting that works under `up` but would fail or leak under Compose. The error never
 * quotes a value.
 */
export async function requirePortable(variables: Environment, settings: Settings, policy: Config): Promise<void> {
  const file = readEnvFile();
  const mistakes = (await groupMistakes(file)).own.filter(({ line }) => quotingFault(line).length === 0);
  const addresses = [
    ...Object.entries(variables).filter(([name]) => !LINK_VARIABLES.test(name)),
    ...textsIn(policy, []),
  ];
  const faults = [
    ...mistakes.map(describeMistake),
    ...parseEnvLines(file).flatMap(quotingFault),
    ...addresses
      .filter(([, value = '']) => value.split(',').some(isLoopback))
      .map(
        ([name]) =>
          `${name}: In a container, a loopback address is that container itself. Use host.docker.internal for this machine, or another host's name.`,
      ),
    ...(isIP(settings.OPSGATE_HOST) ? [] : ['OPSGATE_HOST: Compose publishes on an IP address, such as 127.0.0.1.']),
    ...(['OPSGATE_PORT', 'OPSGATE_AUDIT_PORT'] as const)
      .filter((name) => settings[name] === 0)
      .map((name) => `${name}: Use a fixed port, so that the command line can find it.`),
  ];
  if (faults.length > 0) throw new OpsError(faults.join('\n'), { code: 'settings_invalid' });
}

/** Reports a value that Compose would misread. Compose reads `.env` too, for the published ports, by its own rules. */
function quotingFault({ number, assignment }: EnvLine): string[] {
  if (!assignment || assignment.written.startsWith("'")) return [];
  const { name, written, tail } = assignment;
  const where = `${ENV_FILE}:${number}: ${name}: Put the value in single quotes`;
  if (/\$[a-z_{]/i.test(written)) return [`${where}, or Compose takes what follows $ for a variable, and prints it.`];
  return /[^\s"`]$/.test(written) && tail.startsWith('#') ? [`${where}, or it ends at its #.`] : [];
}

function textsIn(value: unknown, path: string[]): [string, string][] {
  if (typeof value === 'string') return [[path.join('.'), value]];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, inner]) => textsIn(inner, [...path, key]));
}

function isLoopback(address: string): boolean {
  const host = URL.parse(address.trim())?.hostname.replace(/^\[|\]$|\.$/g, '') ?? '';
  if (ipaddr.isValid(host)) return ['loopback', 'unspecified'].includes(ipaddr.process(host).range());
  return /(^|\.)localhost$/i.test(host);
}
