// The checks that NATS and Redis have in common.
import type { Environment } from '#libs/config';
import {
  isWalled,
  SERVICES,
  withCredentials,
  serverUser,
  programVersion,
  type Identity,
  type ServiceName,
} from '#libs/runtime';
import { fault, ok, warning, type Finding } from '#libs/sources/kit';
import { asOperator } from '../../data-directory/secrets.ts';

/** NATS or Redis. */
export interface Server {
  title: string;
  /** The name as it appears in the server's program, in its URL variable and in `opsgate walls`. */
  name: 'nats' | 'redis';
  oldest: string;
}

/** Whether the server limits a service's user, lets it do anything, or does not let it in. */
export type UserAccess = 'confined' | 'unconfined' | 'refused';

const variableName = ({ name }: Server): string => `${name.toUpperCase()}_URL`;

export function checkVersion({ title, oldest }: Server, version: string, suffix: string): Finding {
  return version.localeCompare(oldest, 'en', { numeric: true }) >= 0
    ? ok(`${title} ${version} ${suffix}.`)
    : fault(`${title} ${version} is too old.`, `Use ${oldest} or newer.`);
}

/**
 * Checks that the server's program is installed. With no address set, `up` runs it with the right settings and users.
 */
export async function checkProgram(server: Server, signal: AbortSignal): Promise<Finding> {
  const program = `${server.name}-server`;
  const version = await programVersion(program, signal);
  return version
    ? checkVersion(server, version, 'is installed, for "opsgate up" to start')
    : fault(
        `${program} is not on the PATH, so "opsgate up" cannot start it.`,
        `Install ${server.title} ${server.oldest} or newer, or set ${variableName(server)}.`,
      );
}

/** The variables with which one identity reaches the server. */
export function asIdentity(server: Server, env: Environment, identity: Identity): Environment {
  const url = env[variableName(server)] ?? '';
  return isWalled(url)
    ? { ...env, [variableName(server)]: withCredentials(url, identity, asOperator(env).secret) }
    : env;
}

export async function checkUsers(
  server: Server,
  env: Environment,
  tryAs: (service: ServiceName) => Promise<UserAccess>,
): Promise<Finding[]> {
  const install = `Give the server the users that "opsgate walls ${server.name}" prints`;
  if (!isWalled(env[variableName(server)] ?? '')) {
    return [
      warning(
        "The services share one user, so each can reach the others' data.",
        `${install}, and name the user ${serverUser('setup')} in ${variableName(server)}.`,
      ),
    ];
  }
  const accesses = await Promise.all(SERVICES.map(tryAs));
  const { refused, unconfined } = Object.groupBy(SERVICES.map(serverUser), (_, index) => accesses[index] ?? 'refused');
  if (!refused && !unconfined) return [ok('Each service has a user of its own, with limited rights.')];
  return [
    ...(refused ? [fault(`The server refuses ${refused.join(', ')}.`, `${install}.`)] : []),
    ...(unconfined ? [fault(`The server does not limit ${unconfined.join(', ')}.`, `${install}.`)] : []),
  ];
}
