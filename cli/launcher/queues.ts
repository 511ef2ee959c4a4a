import type { NatsConnection } from '@nats-io/transport-node';
import { messageOf } from '#libs/base';
import { readSettings, type Environment } from '#libs/config';
import { connectNats, isWalled, keepProvisioned, provision } from '#libs/runtime';
import { asOperator } from '../data-directory/secrets.ts';

/** A NATS address that includes a password is used as it is, so a provisioning job need not hold the secret. */
function connectAsSetup(env: Environment): Promise<NatsConnection> {
  const { NATS_URL: url } = readSettings(env);
  const needsSecret = !url || (isWalled(url) && !/:[^/@]+@/.test(url));
  return connectNats(needsSecret ? asOperator(env).env : env, 'setup');
}

export async function provisionQueues(given: Environment): Promise<void> {
  const replicas = readSettings(given).NATS_REPLICAS;
  const connection = await connectAsSetup(given);
  await provision(connection, { replicas }).finally(() => connection.close());
  console.log('The queues are in place.');
}

/**
 * Creates the queues, and recreates them after each reconnection until `stop` is called. A launcher runs this for as
 * long as it lives.
 */
export async function maintainQueues(given: Environment): Promise<{ stop: () => Promise<void> }> {
  const connection = await connectNats(asOperator(given).env, 'setup');
  const layout = { replicas: readSettings(given).NATS_REPLICAS };
  await keepProvisioned(connection, layout, (error) => console.error(messageOf(error))).catch(
    async (error: unknown) => {
      await connection.close();
      throw error;
    },
  );
  return { stop: () => connection.close() };
}
