import { z } from 'zod';
import { programTime, type Clock } from '#libs/base';
import { formatBytes, formatCount, formatPercent } from '#libs/messages';
import type { Host } from '../guest/host.ts';

type Builtin = (...args: unknown[]) => unknown;

/**
 * Wraps a number formatter. Null means that a figure does not exist, such as a rate with no traffic, and prints as a
 * dash. Any other value that is not a number is the program's mistake, and throws.
 */
const formatting =
  (format: (figure: number) => string): Builtin =>
  (figure) =>
    figure === null ? '–' : format(z.number().parse(figure));

/** The synchronous functions that a program can call, by dotted name. */
function builtinsAt(clock: Clock): Record<string, Builtin> {
  return {
    ...Object.fromEntries(Object.entries(programTime(clock)).map(([name, call]) => [`time.${name}`, call])),
    'format.bytes': formatting(formatBytes),
    'format.count': formatting(formatCount),
    'format.percent': formatting(formatPercent),
  };
}

export const BUILTIN_NAMES = Object.keys(builtinsAt({ asOf: '2000-01-01T00:00:00Z', timezone: 'UTC' }));

export function createBuiltins(clock: Clock): Host['builtin'] {
  let builtins: Record<string, Builtin> | undefined;
  return (name, args) => {
    builtins ??= builtinsAt(clock);
    try {
      return builtins[name]?.(...args.map((json): unknown => (json === '' ? undefined : JSON.parse(json))));
    } catch (error) {
      throw error instanceof z.ZodError ? new TypeError(`${name}: ${z.prettifyError(error)}`) : error;
    }
  };
}
