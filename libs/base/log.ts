import { pino, type Logger } from 'pino';
import { inSources } from './stack-frames.ts';

export type { Logger };

/** An error's message can quote a question or fetched data, so only its kind and its frames are logged. */
function describeError(error: unknown): object {
  if (!(error instanceof Error)) return { type: typeof error };
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? '';
  return {
    type: error.name,
    code: 'code' in error ? error.code : undefined,
    frames: frames
      .match(/(?<=^ {4}at ).+$/gm)
      ?.slice(0, 6)
      .map(inSources),
    cause: error.cause === undefined ? undefined : describeError(error.cause),
  };
}

/** Log ids and codes under fixed messages, and errors as `err`. Never message text, data or credentials. */
export function createLogger(service: string, level = 'info'): Logger {
  return pino({ level, base: { service }, serializers: { err: describeError } });
}
