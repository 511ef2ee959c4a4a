import { jetstreamManager } from '@nats-io/jetstream';
import type { NatsConnection } from '@nats-io/transport-node';
import { connectNats } from '#libs/bus';
import type { Environment, Settings } from '#libs/config';
import { messageOf } from '#libs/errors';
import { streamOf, topics, type Topic } from '#libs/messages';
import { fault, ok, warning, type Findings } from '#libs/source';
import type { Part } from './part.ts';
import { asIdentity, checkProgram, checkUsers, checkVersion, type Server, type Standing } from './servers.ts';

const NATS: Server = { title: 'NATS', name: 'nats', oldest: '2.9' };

/** A cluster of 2.9 can strand acknowledged messages when it loses a node. This is the version that was tried. */
const CLUSTER: Server = { ...NATS, title: 'For a cluster, NATS', oldest: '2.15' };

export function natsPart(given: Environment, { NATS_URL, NATS_REPLICAS = 1 }: Settings): Part {
  const env = { ...given, NATS_URL };
  return {
    name: NATS.title,
    async *probe(signal): Findings {
      if (!NATS_URL) return yield await checkProgram(NATS, signal);
      await using connection = await connectNats(asIdentity(NATS, env, 'setup'), 'setup');
      yield checkVersion(NATS, connection.info?.version ?? '0', 'answers');
      if (connection.info?.cluster) yield checkVersion(CLUSTER, connection.info.version, 'is recent enough');
      yield* checkJetStream(connection, NATS_REPLICAS);
      yield* await checkUsers(NATS, env, (service) =>
        connectNats(asIdentity(NATS, env, service), service).then(standingOf, () => 'refused'),
      );
    },
  };
}

async function* checkJetStream(connection: NatsConnection, replicas: number): Findings {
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
  const existing = await Array.fromAsync(manager.streams.names());
  const absent = (Object.keys(topics) as Topic[]).map(streamOf).filter((name) => !existing.includes(name));
  yield absent.length === 0
    ? ok('JetStream is on, and the queues are in place.')
    : warning(
        'JetStream is on, and the queues are not all there yet.',
        '"opsgate up" creates them, as does "opsgate provision".',
      );
}

/** No service may ask about the account. */
async function standingOf(opened: NatsConnection): Promise<Standing> {
  await using connection = opened;
  return await jetstreamManager(connection).then(
    () => 'unconfined',
    () => 'confined',
  );
}
