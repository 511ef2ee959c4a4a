import { defineReader, listNames, type Reader, type ReaderOptions } from '#libs/sources/kit';
import type { StreamsApi } from '../catalog/api.ts';
import { openApi } from './api.ts';
import { catalog, StreamsPolicy } from '../catalog/index.ts';
import { redisAddress } from './connection.ts';
import { matches } from './keys.ts';

/**
 * If a pattern matches more streams than this, the prompt shows only the pattern. There is then probably one stream for
 * each user or room, so the streams' names are data.
 */
const MAX_NAMED_KEYS = 12;

export function createReader({ instances, policy }: Pick<ReaderOptions, 'instances' | 'policy'>): Reader {
  const limits = StreamsPolicy.parse(policy ?? {});
  return defineReader<StreamsApi>({
    catalog,
    instances,
    limits,
    connect(instance) {
      const address = redisAddress(instance);
      return (client) => openApi(client, address, limits);
    },
    async describe(streams) {
      if (limits.keys.length === 0) return ['No Redis stream is readable: never call streams.'];
      const { values } = await streams.keys();
      const names = limits.keys.flatMap((pattern) => {
        const keys = values.filter((key) => matches(pattern, key));
        return keys.length === 0 || keys.length > MAX_NAMED_KEYS ? pattern : keys;
      });
      return [listNames('Stream keys', [...new Set(names)], 500)];
    },
  });
}
