// Asks a running system for a change recipe by its name and parameters, so that a test does not depend on wording.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { createSealer, deriveKey } from '#libs/base';
import { createSigner } from '#libs/messages';
import { connectNats, connectRedis, openBus } from '#libs/runtime';
import { requestOf } from './requests.ts';
import { silentLog as log } from './servers.ts';

/** The requester is `key:ci`, so the admin key is a second person. Returns the result once it has a card. */
export async function planRecipe(system, name: string, params: object, more = {}) {
  const key = (purpose) => deriveKey(system.env.OPSGATE_SECRET, purpose);
  const redis = connectRedis(system.redis.url, log);
  const connection = await connectNats(system.env, 'setup');
  const bus = openBus({ connection, sealer: createSealer(key('bus')), redis, log });
  const request = createSigner(key('signing'))('request', requestOf(randomUUID(), { input: { text: name }, ...more }));
  const ruling = { intent: 'write' as const, topics: [], nearest: [], usage: { modelCalls: 0, tokens: 0 } };
  await bus.publish('recipes', request.id, { request, history: [], recipe: { name, params }, ...ruling });
  await bus.close().finally(() => redis.disconnect());
  for (;;) {
    const result = await system.current(request);
    if (result.plans) return result;
    await sleep(50);
  }
}
