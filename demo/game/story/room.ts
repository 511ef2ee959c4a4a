import { between, cycle, pick, randomOf, weighted, type Random } from '../../cloudflare/random.ts';
import { SECOND } from '../../cloudflare/time.ts';
import { FAULTS, HARMLESS } from './faults.ts';
import { queryStep, type Activity, type Story } from './story.ts';
import type { OutboxEvent, Player, Room, User } from './tables.ts';
import { addressOf } from './users.ts';

/** From a room's creation. */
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
  /** Its host never starts a game. */
  idle?: boolean;
}

interface Scene {
  story: Story;
  room: Room;
  host: User;
  random: Random;
}

/** Plays one room into the story, as far as it gets. */
export function playRoom(story: Story, { code, at, idle }: RoomPlan): void {
  const { users, rooms, games } = story.tables;
  const random = randomOf('room', code);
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
  const scene = { story, room, host, random };
  const enter = (state: Room['state'], after: number): Room =>
    Object.assign(room, { state, updated_at: new Date(at + after) });

  rooms.push(room);
  request(scene, at, 'POST /rooms', 'INSERT rooms', { message: 'room created', fields: { email: host.email } });
  publish(scene, at, 'ROOM_CREATED');
  const players = Array.from({ length: between(random, 3, 7) }, (_, seat) =>
    join(scene, at + (seat + 1) * JOIN_MS, cycle(known, host.id - 1 + seat * 13)),
  );
  if (idle) return;

  enter('PLAYING', GAME_STARTS_MS);
  request(scene, at + GAME_STARTS_MS, 'POST /rooms/{code}/start', 'INSERT games', { message: 'game started' });
  const [kind, finished_at] = [pick(random, KINDS), new Date(at + GAME_ENDS_MS)];
  games.push({ id: games.length + 1, room_id: room.id, kind, started_at: room.updated_at, finished_at });
  request(scene, at + GAME_ENDS_MS, 'POST /rooms/{code}/finish', 'INSERT outbox_events', { message: 'game finished' });
  const publishedAt = publish(scene, at + GAME_ENDS_MS, 'GAME_FINISHED');
  if (publishedAt === undefined || !score(scene, publishedAt + 40, players)) return;

  enter('ROULETTE', publishedAt + 100 - at);
  if (code === FAULTS.hiddenError.room) return failSpin(scene, at + SPIN_MS);
  request(scene, at + SPIN_MS, 'POST /rooms/{code}/spin', 'UPDATE rooms', { message: 'roulette spun' });
  enter('DONE', SPIN_MS);
  publish(scene, at + SPIN_MS, 'ROOM_CLOSED');
}

function request(
  scene: Scene,
  at: number,
  route: string,
  query: string,
  log: Pick<Activity, 'message' | 'fields'>,
): void {
  const operation = { name: route, status: 200, steps: [queryStep(query, between(scene.random, 4, 30))] };
  scene.story.activities.push({ at, service: 'game-api', joinCode: scene.room.join_code, operation, ...log });
}

function join(scene: Scene, at: number, user: User): Player {
  const { players } = scene.story.tables;
  const player = {
    id: players.length + 1,
    room_id: scene.room.id,
    user_id: user.id,
    score: null,
    joined_at: new Date(at),
  };
  players.push(player);
  const fields = { userId: user.id, ip: addressOf(user) };
  request(scene, at, 'POST /rooms/{code}/join', 'INSERT players', { message: 'player joined', fields });
  return player;
}

/** How many attempts to publish an event fail, and why. */
function troubleOf({ room, host }: Scene, type: OutboxEvent['event_type']): [failures: number, error?: string] {
  const { attempts, error, room: stuck } = FAULTS.deadLetter;
  const event = `${room.join_code} ${type}`;
  if (event === `${stuck} GAME_FINISHED`) return [attempts, `${error} (sent by ${host.email})`];
  if (event === `${HARMLESS.oldDeadLetter} ROOM_CLOSED`) return [attempts, 'connection refused'];
  return event === `${HARMLESS.healthyRoom} ROOM_CREATED` ? [1, 'connection reset'] : [0];
}

/** When the event reached its stream, if it did. */
function publish(scene: Scene, createdAt: number, type: OutboxEvent['event_type']): number | undefined {
  const { story, room, host } = scene;
  const joinCode = room.join_code;
  const id = story.tables.outbox_events.length + 1;
  const key = type === 'GAME_FINISHED' ? FAULTS.stuckConsumer.stream : 'room:events';
  const [failures, error] = troubleOf(scene, type);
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

/** Whether the scores were saved. */
function score({ story, room, random }: Scene, at: number, players: Player[]): boolean {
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

/** The players' clients keep polling, and bury the one line that tells. */
function failSpin({ story, room }: Scene, at: number): void {
  const { error, infoLines, position } = FAULTS.hiddenError;
  const line = { service: 'game-api', joinCode: room.join_code };
  const pollsBefore = position - 1 - story.activities.filter(({ joinCode }) => joinCode === room.join_code).length;
  for (let offset = -pollsBefore; offset <= infoLines + 1 - position; offset++) {
    const poll = { ...line, at: at + offset * POLL_MS, message: 'room state sent' };
    story.activities.push(offset === 0 ? { ...poll, level: 'error', message: error } : poll);
  }
}
