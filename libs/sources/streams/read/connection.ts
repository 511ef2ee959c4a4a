import { Redis } from 'ioredis';
import { z } from 'zod';
import { messageOf, type OpsError } from '#libs/base';
import { tlsFor } from '#libs/runtime';
import { invalidSettings, malformed, unauthorized, unreachable, type Instance } from '#libs/sources/kit';

/** The only commands that are ever sent. XREADGROUP is left out, because it would advance the consumer group. */
type Command = 'SCAN' | 'TYPE' | 'XINFO' | 'XPENDING' | 'XRANGE' | 'XREVRANGE';

/** Sends one command, and checks its reply against `schema`. */
export type SendCommand = <Reply>(
  schema: z.ZodType<Reply>,
  command: Command,
  ...args: (string | number)[]
) => Promise<Reply>;

const Address = z.url({ protocol: /^rediss?$/, hostname: /./ });
const SystemError = z.object({ code: z.string() });

export function redisAddress({ name, variables }: Instance): string {
  const address = Address.safeParse(variables.STREAMS_REDIS_URL);
  if (address.success) return address.data;
  throw invalidSettings(`STREAMS_REDIS_URL (instance ${name}): Use an address such as redis://127.0.0.1:6379.`);
}

/**
 * Opens a connection for one call, and closes it afterwards. This way no connection sits idle on the application's
 * server, and an aborted call can be stopped by closing its connection.
 */
export async function withRedis<Result>(
  { address, title }: { address: string; title: string },
  signal: AbortSignal,
  work: (send: SendCommand) => Promise<Result>,
): Promise<Result> {
  const redis = new Redis(address, {
    ...tlsFor(address),
    protocol: 2,
    lazyConnect: true,
    retryStrategy: () => null,
    enableReadyCheck: false,
    disableClientInfo: true,
  });
  // Only the `error` event says why a connection failed. The connection's commands fail with just "closed".
  let fault: unknown;
  redis.on('error', (error) => (fault ??= error));
  const hangUp = (): void => redis.disconnect();
  const fail = (error: unknown): never => {
    throw toOpsError(title, fault ?? error);
  };

  signal.addEventListener('abort', hangUp);
  try {
    await redis.connect().catch(fail);
    // If the database number cannot be selected, the connection stays open on another database. Treat that as a
    // failure.
    if (fault) fail(fault);
    return await work(async (schema, command, ...args) => {
      // The fields of an entry may hold any bytes.
      const reply = command.endsWith('RANGE') ? redis.callBuffer(command, ...args) : redis.call(command, ...args);
      return schema.parse(await reply.catch(fail));
    });
  } finally {
    signal.removeEventListener('abort', hangUp);
    hangUp();
  }
}

/** Only an error's code is passed on, since its text may quote the address or a command. */
function toOpsError(title: string, error: unknown): OpsError {
  const message = messageOf(error);
  const code = SystemError.safeParse(error).data?.code ?? /^[A-Z]{3,}\b/.exec(message)?.[0] ?? 'no connection';
  if (/^(?:NOAUTH|WRONGPASS|NOPERM|ERR (?:AUTH|DB))/.test(message))
    return unauthorized(title, code, 'STREAMS_REDIS_URL');
  if (code === 'NOGROUP') return malformed('The stream has no such group. streams.status(key) lists its groups.');
  return unreachable(title, code);
}
