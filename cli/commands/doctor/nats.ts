import { setTimeout as sleep } from 'node:timers/promises';
import { jetstreamManager, type JetStreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { messageOf } from '#libs/base';
import type { Environment, Settings } from '#libs/config';
import { CONSUMER, streamName, topics, type Topic } from '#libs/messages';
import {
  canSync,
  connectNats,
  SERVICES,
  storageFault,
  syncsEveryMessage,
  programVersion,
  WALLS,
  type ServiceName,
} from '#libs/runtime';
import { fault, ok, unproven, warning, type Finding, type Findings } from '#libs/sources/kit';
import { runningSystem } from '../../data-directory/lock.ts';
import type { Part } from './part.ts';
import { asIdentity, checkProgram, checkUsers, checkVersion, type Server, type UserAccess } from './servers.ts';

const NATS: Server = { title: 'NATS', name: 'nats', oldest: '2.9' };

/** A NATS 2.9 cluster can strand acknowledged messages when it loses a node. Clusters were tested with 2.15. */
const CLUSTER: Server = { ...NATS, title: 'For a cluster, NATS', oldest: '2.15' };

const SYNC = 'Use NATS 2.10 or newer, with "sync_interval: always" in its jetstream block.';
const UNSYNCED = 'acknowledges a message before it is on disk, so a power cut can lose the audit events of a write.';

/** How many times to look for a service's waiting fetch. A service has none while it is busy or between two fetches. */
const ATTEMPTS = 4;
const PAUSE_MS = 250;

export function natsPart(given: Environment, { NATS_URL, NATS_REPLICAS = 1 }: Settings): Part {
  return {
    name: NATS.title,
    async *probe(signal): Findings {
      const running = runningSystem(given);
      const env = { ...given, NATS_URL: NATS_URL ?? running?.natsUrl };
      if (!env.NATS_URL) return yield* checkOwnProgram(signal);
      await using connection = await connectNats(asIdentity(NATS, env, 'setup'), 'setup');
      yield checkVersion(NATS, connection.info?.version ?? '0', 'answers');
      if (connection.info?.cluster) yield checkVersion(CLUSTER, connection.info.version, 'is recent enough');
      yield* checkJetStream(connection, NATS_REPLICAS, running !== undefined);
      yield* await checkUsers(NATS, env, (service) =>
        connectNats(asIdentity(NATS, env, service), service).then(probeAccess, () => 'refused'),
      );
    },
  };
}

async function* checkOwnProgram(signal: AbortSignal): Findings {
  yield await checkProgram(NATS, signal);
  const version = await programVersion('nats-server', signal);
  if (version && !canSync(version)) yield warning(`NATS ${version} ${UNSYNCED}`, 'Install NATS 2.10 or newer.');
}

async function* checkJetStream(connection: NatsConnection, replicas: number, isUp: boolean): Findings {
  const manager = await jetstreamManager(connection).catch(messageOf);
  if (typeof manager === 'string') {
    return yield fault(
      `JetStream is not available (${manager}).`,
      'Start the server with -js, and allow JetStream to this account and user.',
    );
  }
  if (replicas > 1 && !connection.info?.cluster) {
    yield fault(
      `NATS_REPLICAS is ${replicas}, and the server is in no cluster.`,
      'Unset NATS_REPLICAS, or form a cluster.',
    );
  }
  yield await checkSync(connection);
  const stuck = await storageFault(connection);
  if (stuck) {
    return yield fault(
      `It cannot store messages (${stuck}).`,
      'Make room on its disk, then restart it. "opsgate up" restarts its own.',
    );
  }
  const existing = await Array.fromAsync(manager.streams.names());
  if ((Object.keys(topics) as Topic[]).some((topic) => !existing.includes(streamName(topic)))) {
    return yield warning(
      'JetStream is on, and the queues are not all there yet.',
      '"opsgate up" creates them, as does "opsgate provision".',
    );
  }
  yield ok('JetStream is on, and the queues are in place.');
  yield await checkServices(manager, isUp);
}

async function checkSync(connection: NatsConnection): Promise<Finding> {
  const syncs = await syncsEveryMessage(connection);
  if (syncs === undefined) return unproven('The server does not show its settings. See that sync_interval is always.');
  return syncs ? ok('Every message reaches the disk before it is acknowledged.') : warning(`It ${UNSYNCED}`, SYNC);
}

/** Tests whether a service's user is limited. No service may read the JetStream account, so a user that can is not. */
async function probeAccess(opened: NatsConnection): Promise<UserAccess> {
  await using connection = opened;
  return await jetstreamManager(connection).then(
    () => 'unconfined',
    () => 'confined',
  );
}

/**
 * Checks which services are running, by whether each has a fetch waiting on its queues. `isUp` means that `up` is
 * running, so every service should be running too.
 */
async function checkServices({ consumers }: JetStreamManager, isUp: boolean): Promise<Finding> {
  async function isDown(service: ServiceName): Promise<boolean> {
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const queues = await Promise.all(
        WALLS[service].consumes.map((topic) => consumers.info(streamName(topic), CONSUMER)),
      );
      if (queues.some(({ num_waiting }) => num_waiting > 0)) return false;
      await sleep(PAUSE_MS);
    }
    return true;
  }

  const areDown = await Promise.all(SERVICES.map(isDown));
  const down = SERVICES.filter((_, index) => areDown[index]);
  if (down.length === 0) return ok('Every service is taking work.');
  if (down.length === SERVICES.length && !isUp) return ok('No service is running.');
  return fault(`No replica of ${down.join(' or ')} is taking work.`, 'Its output says why it stopped.');
}
