import { z } from 'zod';
import { counted } from '#libs/base';
import { fault, ok, warning, type CheckOptions, type Findings } from '#libs/sources/kit';
import { catalog, StreamsPolicy } from '../catalog/index.ts';
import { redisAddress, withRedis } from './connection.ts';
import { findStreams, matches } from './keys.ts';

const MAX_STREAMS = 1_000;

export async function* check({ instance, config, run }: CheckOptions): Findings {
  const { keys: patterns, fields } = StreamsPolicy.parse(config[catalog.name]);
  if (patterns.length === 0)
    return yield fault('No stream is readable.', 'List them under streams.keys in opsgate.yaml.');

  const server = { address: redisAddress(instance), title: catalog.title };
  const { keys, complete } = await withRedis(server, run.signal, async (send) => {
    const found = await findStreams(send, patterns, MAX_STREAMS);
    // An account may be able to find a stream but not to read it, so try reading one.
    const [first] = found.keys;
    if (first !== undefined) {
      await Promise.all([
        send(z.unknown(), 'XINFO', 'GROUPS', first),
        send(z.unknown(), 'XREVRANGE', first, '+', '-', 'COUNT', 1),
      ]);
    }
    return found;
  });
  yield ok(`It answers, with ${complete ? '' : 'at least '}${counted(keys.length, 'readable stream')}.`);
  for (const pattern of complete ? patterns : []) {
    if (keys.some((key) => matches(pattern, key))) continue;
    yield warning(`No stream matches ${pattern}.`, 'Check streams.keys, and the database number in the address.');
  }
  for (const pattern of complete ? Object.keys(fields) : []) {
    if (keys.some((key) => matches(pattern, key))) continue;
    yield warning(`The rules for ${pattern} cover no readable stream.`, 'Check its spelling under streams.fields.');
  }
}
