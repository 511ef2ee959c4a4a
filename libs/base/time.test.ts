import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { damaged, fuzz, FUZZING, growthOf, joined, oneOf, pieceOf, pumpOf, textOf, unlessRefused } from '#test/fuzz';
import { programTime } from './program-time.ts';
import { isTimezone, resolveWindow } from './time.ts';

const asOf = '2026-11-01T06:30:00Z';
const clock = oneOf('UTC Asia/Seoul America/New_York America/Sao_Paulo Pacific/Apia').map((timezone) => ({
  asOf,
  timezone,
}));

const piece = pieceOf(oneOf('0 1 9 24 2026 - + : . , T t Z W ␣ [ ] / UTC Asia/Seoul 년 어제'));
const written = joined(
  oneOf('2026 2026 2025 2011 1969 0000 9999 +012026 -000001 +275760'),
  oneOf('-03-08 -10-31 -11-01 -12-30 -02-29 -W10-7 -366 0915 -09 ␣'),
  oneOf('T02:30 ␣01:30:59.999 T24:00 T23:59:60 T00 ␣'),
  oneOf('Z +09:00 -0800 +99:99 [Asia/Seoul] [Mars/Base] ␣ ␣ ␣'),
);
const time = fc.oneof(written, damaged(written, piece), textOf(piece, 6));
const number = fc.oneof(fc.integer({ min: -400, max: 400 }), fc.maxSafeInteger(), fc.double());

function isPast(window: unknown) {
  if (window === undefined) return true;
  const { from, to } = z.object({ from: z.iso.datetime(), to: z.iso.datetime() }).parse(window);
  return Date.parse(from) < Date.parse(to) && Date.parse(to) <= Date.parse(asOf);
}

describe('times', FUZZING, () => {
  test('a window is refused, or is a stretch of the past', () => {
    const hours = fc.double({ min: Number.MIN_VALUE, max: 87_840, noNaN: true });
    const params = fc.record({ hours, from: time, to: time }, { requiredKeys: [] });
    return fuzz(fc.tuple(params, clock), 300, ([given, at]) =>
      expect(isPast(unlessRefused(() => resolveWindow(given, at)))).toBe(true),
    );
  });

  test("so is one from a program's time functions", () => {
    const span = fc.dictionary(oneOf('minutes hours days weeks'), number);
    const call = fc.oneof(fc.tuple(oneOf('day week month'), number), fc.tuple(oneOf('last ago'), span));
    return fuzz(fc.tuple(call, clock), 200, ([[name, argument], at]) => {
      const result = unlessRefused(() => {
        try {
          return programTime(at)[name]!(argument);
        } catch (error) {
          if (!(error instanceof z.ZodError)) throw error;
        }
      });
      expect(
        isPast(typeof result === 'string' ? { from: '0000-01-01T00:00:00Z', to: result } : result),
        JSON.stringify(result),
      ).toBe(true);
    });
  });

  test('are read in linear time', () =>
    fuzz(pumpOf(piece), 40, async (pump) =>
      expect(
        await growthOf(pump, 80_000, (text) => [
          isTimezone(text),
          unlessRefused(() => resolveWindow({ from: `2026-01-01T${text}` }, { asOf, timezone: 'UTC' })),
        ]),
      ).toBe('linear'),
    ));
});
