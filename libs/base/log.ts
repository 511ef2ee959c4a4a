import { readFileSync } from 'node:fs';
import { SourceMap, type SourceMapPayload } from 'node:module';
import { fileURLToPath } from 'node:url';
import { LRUCache } from 'lru-cache';
import { pino, type Logger } from 'pino';

export type { Logger };

/**
 * Describes an error for the log by its type, code and stack frames. The message is left out, because it can quote a
 * question or fetched data.
 */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? '';
  return {
    type: error.name,
    code: 'code' in error ? error.code : undefined,
    frames: frames
      .match(/(?<=^ {4}at ).+$/gm)
      ?.slice(0, 6)
      .map(mapFrameToSource),
    cause: error.cause === undefined ? undefined : describeError(error.cause),
  };
}

/**
 * Creates a service's logger. Callers should log ids and codes under fixed messages, and errors as `err`. They must
 * never log the text of a person's message, fetched data or credentials.
 */
export function createLogger(service: string, level = 'info'): Logger {
  return pino({ level, base: { service }, serializers: { err: describeError } });
}

const BUNDLED_LOCATION = /(file:\S+\/dist\/[^/]+\/[^/]+\.js):(\d+):(\d+)/;

// A cache of source maps. Node's own support would hold every map in memory from the start. Here a map is read when an
// error first needs it, and dropped a minute later.
const maps = new LRUCache<string, SourceMap>({
  max: 16,
  ttl: 60_000,
  ttlAutopurge: true,
  memoMethod: (url) => new SourceMap(JSON.parse(readFileSync(`${fileURLToPath(url)}.map`, 'utf8')) as SourceMapPayload),
});

/** Rewrites a stack frame that points into the bundle, so that it points at the source file and line. */
export function mapFrameToSource(frame: string): string {
  return frame.replace(BUNDLED_LOCATION, (place, url: string, line: string, column: string) => {
    try {
      const origin = maps.memo(url).findOrigin(Number(line), Number(column));
      if (!('fileName' in origin)) return place;
      return `${origin.fileName.replace(/^(\.\.\/)+/, '')}:${origin.lineNumber}:${origin.columnNumber}`;
    } catch {
      return place;
    }
  });
}
