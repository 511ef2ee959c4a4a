import { between, cycle, pick, seededRandom, weighted, type Random } from '../../synthetic/random.ts';
import { SECOND } from '../../synthetic/time.ts';
import { FAULTS, HARMLESS } from './faults.ts';
import { queryStep, type Activity, type Story } from './story.ts';
import { userAddress, type OutboxEvent, type Player, type Room, type User } from './tables.ts';

/** The times of a room's events, counted from the room's creation. */
export const GAME_ENDS_MS = 180 * SECOND;
export const SPIN_MS = 210 * SECOND;
const GAME_STARTS_MS = 70 * SECOND;
const JOIN_MS = 8 * SECOND;
const RETRY_MS = 4 * SECOND;
const POLL_MS = 700;

const KINDS = weighted([5, 'CARD_GAME'], [3, 'RACING_GAME'], [2, 'LADDER_GAME'], [1, 'SPEED_TOUCH']);

export interface RoomPlan {
  code: string;
  at: number;
  /** Whether the room's host never starts a game. */
  idle?: boolean;
}

interface RoomContext {
  story: Story;
  room: Room;
  host: User;
  random: Random;
}

/** Adds one room's life to the story, from its creation to its end, or to the fault that stops it. */
export function playRoom(story: Story, { code, at, idle }: RoomPlan): void {
  const { users, rooms, games } = story.tables;
  const random = seededRandom('room', code);
  const known = users.filter(({ created_at }) => created_at.getTime() < at);
  const host = pick(random, known);
  const created_at = new Date(at);
  const room: Room = {
    id: rooms.length + 1,
    join_code: code,
    state: 'READY',
    host_id: host.id,
    created_at,
    updated_at: created_at,
  };
  const context = { story, room, host, random };
  const enter = (state: Room['state'], after: number): Room =>
    Object.assign(room, { state, updated_at: new Date(at + after) });

  rooms.push(room);
  request(context, at, 'POST /rooms', 'INSERT rooms', { message: 'room created', fields: { email: host.email } });
  publish(context, at, 'ROOM_CREATED');
  const players = Array.from({ length: between(random, 3, 7) }, (_, seat) =>
    join(context, at + (seat + 1) * JOIN_MS, cycle(known, host.id - 1 + seat * 13)),
  );
  if (idle) return;

  enter('PLAYING', GAME_STARTS_MS);
  request(context, at + GAME_STARTS_MS, 'POST /rooms/{code}/start', 'INSERT games', { message: 'game started' });
  const [kind, finished_at] = [pick(random, KINDS), new Date(at + GAME_ENDS_MS)];
  games.push({ id: games.length + 1, room_id: room.id, kind, started_at: room.updated_at, finished_at });
  request(context, at + GAME_ENDS_MS, 'POST /rooms/{code}/finish', 'INSERT outbox_events', {
    message: 'game finished',
  });
  const publishedAt = publish(context, at + GAME_ENDS_MS, 'GAME_FINISHED');
  if (publishedAt === undefined || !score(context, publishedAt + 40, players)) return;

  enter('ROULETTE', publishedAt + 100 - at);
  if (code === FAULTS.hiddenError.room) return failSpin(context, at + SPIN_MS);
  request(context, at + SPIN_MS, 'POST /rooms/{code}/spin', 'UPDATE rooms', { message: 'roulette spun' });
  enter('DONE', SPIN_MS);
  publish(context, at + SPIN_MS, 'ROOM_CLOSED');
}

function request(
  context: RoomContext,
  at: number,
  route: string,
  query: string,
  log: Pick<Activity, 'message' | 'fields'>,
): void {
  const operation = { name: route, status: 200, steps: [queryStep(query, between(context.random, 4, 30))] };
  context.story.activities.push({ at, service: 'game-api', joinCode: context.room.join_code, operation, ...log });
}

function join(context: RoomContext, at: number, user: User): Player {
  const { players } = context.story.tables;
  const player = {
    id: players.length + 1,
    room_id: context.room.id,
    user_id: user.id,
    score: null,
    joined_at: new Date(at),
  };
  players.push(player);
  const fields = { userId: user.id, ip: userAddress(user) };
  request(context, at, 'POST /rooms/{code}/join', 'INSERT players', { message: 'player joined', fields });
  return player;
}

/** How many attempts to publish an event fail, and why. */
function publishFailures(
  { room, host }: RoomContext,
  type: OutboxEvent['event_type'],
): [failures: number, error?: string] {
  const { attempts, error, room: stuck } = FAULTS.deadLetter;
  const event = `${room.join_code} ${type}`;
  if (event === `${stuck} GAME_FINISHED`) return [attempts, `${error} (sent by ${host.email})`];
  if (event === `${HARMLESS.oldDeadLetter} ROOM_CLOSED`) return [attempts, 'connection refused'];
  return event === `${HARMLESS.healthyRoom} ROOM_CREATED` ? [1, 'connection reset'] : [0];
}

/** Adds an outbox event to the story. Returns the time when it reached its stream, or undefined if it never did. */
function publish(context: RoomContext, createdAt: number, type: OutboxEvent['event_type']): number | undefined {
  const { story, room, host } = context;
  const joinCode = room.join_code;
  const id = story.tables.outbox_events.length + 1;
  const key = type === 'GAME_FINISHED' ? FAULTS.stuckConsumer.stream : 'room:events';
  const [failures, error] = publishFailures(context, type);
  const isDead = failures === FAULTS.deadLetter.attempts;
  const attempts = isDead ? failures : failures + 1;
  const timeOf = (attempt: number): number => createdAt + 200 + (attempt - 1) * RETRY_MS;

  for (let attempt = 1; attempt <= attempts; attempt++) {
    const failed = attempt <= failures;
    const outcome =
      attempt < attempts ? ({ level: 'warn', message: 'publish failed, will retry' } as const) : undefined;
    story.activities.push({
      at: timeOf(attempt),
      service: 'outbox-relay',
      joinCode,
      ...(outcome ??
        (failed ? { level: 'error', message: 'publish failed, giving up' } : { message: 'event published' })),
      fields: { eventId: id, eventType: type, attempt, ...(failed && { error }) },
      operation: { name: `relay ${type}`, steps: [{ name: `publish ${key}`, ms: 3, ...(failed && { error }) }] },
    });
  }
  const at = timeOf(attempts);
  story.tables.outbox_events.push({
    id,
    room_id: room.id,
    event_type: type,
    status: isDead ? 'DEAD_LETTER' : 'PUBLISHED',
    attempts,
    last_error: error ?? null,
    created_at: new Date(createdAt),
    published_at: isDead ? null : new Date(at),
  });
  if (isDead) return undefined;
  const heldBy = type === 'GAME_FINISHED' && isHeld(room) ? FAULTS.stuckConsumer.consumer : undefined;
  story.entries.push({ key, at, heldBy, fields: { eventId: id, type, joinCode, host: host.email } });
  return at;
}

const isHeld = (room: Room): boolean => FAULTS.stuckConsumer.rooms.some((code) => code === room.join_code);

/** Simulates the scoring of a room's game, and returns whether the scores were saved. */
function score({ story, room, random }: RoomContext, at: number, players: Player[]): boolean {
  if (isHeld(room)) return false;
  const wasWorking = story.entries.every(({ heldBy }) => heldBy === undefined);
  const consumer = wasWorking && room.id % 2 === 0 ? FAULTS.stuckConsumer.consumer : 'score-worker-1';
  for (const player of players) player.score = between(random, 10, 990);
  story.activities.push({
    at,
    service: 'score-worker',
    joinCode: room.join_code,
    message: 'scores saved',
    fields: { consumer },
    operation: { name: 'score game', steps: [queryStep('UPDATE players', between(random, 8, 40))] },
  });
  return true;
}

/** Logs a failed roulette spin among hundreds of lines from polling clients, so that the error is hard to find. */
function failSpin({ story, room }: RoomContext, at: number): void {
  const { error, infoLines, position } = FAULTS.hiddenError;
  const line = { service: 'game-api', joinCode: room.join_code };
  const pollsBefore = position - 1 - story.activities.filter(({ joinCode }) => joinCode === room.join_code).length;
  for (let offset = -pollsBefore; offset <= infoLines + 1 - position; offset++) {
    const poll = { ...line, at: at + offset * POLL_MS, message: 'room state sent' };
    story.activities.push(offset === 0 ? { ...poll, level: 'error', message: error } : poll);
  }
}
