import { pick, seededRandom } from '../../synthetic/random.ts';
import { DAY, MINUTE } from '../../synthetic/time.ts';
import { FAULTS, HARMLESS } from './faults.ts';
import { GAME_ENDS_MS, playRoom, SPIN_MS, type RoomPlan } from './room.ts';
import type { Story } from './story.ts';
import { createUsers } from './tables.ts';

const ORDINARY_ROOMS = 260;
const ROOMS_SPAN_MS = 7 * DAY;
/** The newest ordinary room is at least this old, so that none is still in the middle of its game. */
const LAST_ROOM_MS = 5 * MINUTE;
const LETTERS = 'ABCDEFGHJKLMNPQRSTUVWXY'.split('');
const DIGITS = '23456789'.split('');

/** Generates the game's history. The events are always the same, and only their times depend on `generatedAt`. */
export function generateStory(generatedAt: number): Story {
  const tables = { users: createUsers(generatedAt), rooms: [], players: [], games: [], outbox_events: [] };
  const story: Story = { generatedAt, tables, entries: [], activities: [] };
  // Join codes must be unique. If two rooms get the same code, the room with a planted fault is kept.
  const plans = new Map([...ordinaryRooms(generatedAt), ...plantedRooms(generatedAt)].map((plan) => [plan.code, plan]));
  for (const plan of [...plans.values()].sort((a, b) => a.at - b.at)) playRoom(story, plan);
  story.entries.sort((a, b) => a.at - b.at);
  return story;
}

function ordinaryRooms(now: number): RoomPlan[] {
  const random = seededRandom('rooms');
  return Array.from({ length: ORDINARY_ROOMS }, () => ({
    code: [LETTERS, DIGITS, LETTERS, LETTERS].map((characters) => pick(random, characters)).join(''),
    at: Math.floor(now - LAST_ROOM_MS - random() * ROOMS_SPAN_MS),
    idle: random() < 0.08,
  }));
}

function plantedRooms(now: number): RoomPlan[] {
  const { deadLetter, stuckConsumer, hiddenError } = FAULTS;
  const ago = (minutes: number): number => now - minutes * MINUTE;
  return [
    { code: deadLetter.room, at: ago(deadLetter.minutesAgo) - GAME_ENDS_MS },
    ...stuckConsumer.rooms.map((code, index) => ({ code, at: ago(stuckConsumer.minutesAgo - index) - GAME_ENDS_MS })),
    { code: hiddenError.room, at: ago(hiddenError.minutesAgo) - SPIN_MS },
    { code: HARMLESS.healthyRoom, at: ago(15) },
    { code: HARMLESS.oldDeadLetter, at: now - 3 * DAY },
  ];
}
