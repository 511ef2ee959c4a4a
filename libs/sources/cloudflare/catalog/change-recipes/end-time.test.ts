import { expect, test } from 'vitest';
import { minutesUntil } from './end-time.ts';

const seoulAt = (time) => ({ asOf: new Date(`2026-07-01T${time}+09:00`).toISOString(), timezone: 'Asia/Seoul' });

test.each([
  ['09:00', '07:30:20', 90],
  ['09:00', '22:00:00', 660],
  ['00:00', '23:15:00', 45],
  ['tomorrow 09:00', '08:00:00', 1500],
])('%s is counted from %s on the asker’s clock', (until, now, minutes) =>
  expect(minutesUntil(until, seoulAt(now))).toBe(minutes),
);

test('a night that gains an hour lasts an hour longer', () =>
  expect(minutesUntil('09:00', { asOf: '2026-11-01T02:00:00Z', timezone: 'America/New_York' })).toBe(720));

test('a time of today that has passed is asked back', () =>
  expect(() => minutesUntil('today 09:00', seoulAt('10:00:00'))).toThrow('already passed'));
