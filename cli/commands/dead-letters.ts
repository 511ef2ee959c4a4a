// `opsgate dead-letters`: lists, retries or drops the messages that a service gave up on.
import { commandName, createLogger, createSealer, deriveKeyring, messageOf, OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { connectNats, openDeadLetters, reachRedis, type DeadLetters } from '#libs/runtime';
import { asOperator } from '../data-directory/secrets.ts';
import { usage } from '../usage.ts';

export function listDeadLetters(env: Environment, { json }: { json?: boolean }): Promise<void> {
  return withDeadLetters(env, async (deadLetters) => {
    const letters = await deadLetters.list();
    if (json) console.log(JSON.stringify(letters, undefined, 2));
    else if (letters.length === 0) console.log('There are no dead letters.');
    else {
      const rows = letters.map(({ number, at, topic, cause, about }) => [number, { at, topic, cause, about }]);
      console.table(Object.fromEntries(rows));
    }
  });
}

export async function settleDeadLetters(env: Environment, verb: 'retry' | 'drop', which: string[]): Promise<void> {
  const isAll = which.length === 1 && which[0]?.toLowerCase() === 'all';
  const odd = which.find((word) => !/^[1-9]\d{0,14}$/.test(word));
  if (!isAll && odd !== undefined) throw usage(`${odd} is not the number of a dead letter. Give numbers, or "all".`);

  await withDeadLetters(env, async (deadLetters) => {
    const numbers = isAll ? (await deadLetters.list()).map(({ number }) => number) : new Set(which.map(Number));
    for (const number of numbers) {
      try {
        await deadLetters[verb](number);
        console.log(`Dead letter ${number} ${verb === 'retry' ? 'is back in its queue' : 'was dropped'}.`);
      } catch (error) {
        if (!(error instanceof OpsError)) throw error;
        console.error(error.message);
        process.exitCode = 1;
      }
    }
  });
}

async function withDeadLetters(given: Environment, work: (deadLetters: DeadLetters) => Promise<void>): Promise<void> {
  const { secret, former, env } = asOperator(given);
  if (!env.NATS_URL)
    throw new OpsError('No running opsgate was found here. Start it, or set NATS_URL and REDIS_URL.', {
      code: 'not_running',
    });
  const redis = await reachRedis(env, createLogger('cli', 'silent'));
  const connection = await connectNats(env, 'setup');
  try {
    await work(await openDeadLetters(connection, createSealer(...deriveKeyring(secret, former, 'bus')), redis));
  } catch (cause) {
    if (cause instanceof OpsError) throw cause;
    throw new OpsError(`The dead letters cannot be read (${messageOf(cause)}). Run "${commandName()} doctor".`, {
      code: 'nats_unreachable',
      cause,
    });
  } finally {
    redis.disconnect();
    await connection.close();
  }
}
