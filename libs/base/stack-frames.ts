import { readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { fileURLToPath } from 'node:url';
import { LRUCache } from 'lru-cache';

const BUNDLED_PLACE = /(file:\S+\/dist\/[^/]+\/[^/]+\.js):(\d+):(\d+)/;

// Node's own support would hold every map from the start. These are read on the first error, and let go again.
const maps = new LRUCache<string, SourceMap>({
  max: 16,
  ttl: 60_000,
  ttlAutopurge: true,
  memoMethod: (url) => new SourceMap(JSON.parse(readFileSync(`${fileURLToPath(url)}.map`, 'utf8')) as SourceMapPayload),
});

/** A stack frame, with a place in the bundle given as its place in the sources. */
export function inSources(frame: string): string {
  return frame.replace(BUNDLED_PLACE, (place, url: string, line: string, column: string) => {
    try {
      const origin = maps.memo(url).findOrigin(Number(line), Number(column));
      if (!('fileName' in origin)) return place;
      return `${origin.fileName.replace(/^(\.\.\/)+/, '')}:${origin.lineNumber}:${origin.columnNumber}`;
    } catch {
      return place;
    }
  });
}
