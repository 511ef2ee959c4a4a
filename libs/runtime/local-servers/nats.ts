import { canSync } from '../bus/server-checks.ts';
import { natsUsers } from '../walls/nats-users.ts';
import {
  setupUrl,
  claimAddress,
  HOST,
  launch,
  programVersion,
  writeConfig,
  type LocalServer,
  type ServerProgram,
} from './launch.ts';

const NATS: ServerProgram = { name: 'nats-server', ready: /Server is ready/, error: /(?<=\[(ERR|FTL)\] ).+/ };

/** Configures a local NATS server. With `secret`, each service gets a user, and `url` is for the set-up identity. */
export async function prepareNats(directory: string, secret?: string, name = NATS.name): Promise<LocalServer> {
  const [{ port, password }, version = '0'] = await Promise.all([claimAddress(directory), programVersion(name)]);
  const syncs = canSync(version);
  const config = await writeConfig(directory, [
    `listen: "${HOST}:${port}"`,
    // The usual two seconds to sign in are too few on a busy machine.
    `authorization { timeout: 20, ${secret ? '' : `user: opsgate, password: "${password}"`} }`,
    secret ? natsUsers(secret) : '',
    `jetstream { store_dir: ${JSON.stringify(directory)}${syncs ? ', sync_interval: always' : ''} }`,
  ]);
  return {
    url: secret ? setupUrl('nats', port, secret) : `nats://opsgate:${password}@${HOST}:${port}`,
    async start(report) {
      const child = await launch({ ...NATS, name }, ['-c', config], report);
      if (!syncs) report?.(`${name} ${version} cannot sync, so a power cut can lose audit events. Use 2.10 or newer.`);
      return child;
    },
  };
}
