export interface User {
  id: number;
  email: string;
  nickname: string;
  refresh_token: string;
  provider: string;
  created_at: Date;
}

export interface Room {
  id: number;
  join_code: string;
  state: 'READY' | 'PLAYING' | 'ROULETTE' | 'DONE';
  host_id: number;
  created_at: Date;
  updated_at: Date;
}

export interface Player {
  id: number;
  room_id: number;
  user_id: number;
  score: number | null;
  joined_at: Date;
}

interface Game {
  id: number;
  room_id: number;
  kind: string;
  started_at: Date;
  finished_at: Date;
}

export interface OutboxEvent {
  id: number;
  room_id: number;
  event_type: 'ROOM_CREATED' | 'GAME_FINISHED' | 'ROOM_CLOSED';
  status: 'PUBLISHED' | 'DEAD_LETTER';
  attempts: number;
  last_error: string | null;
  created_at: Date;
  published_at: Date | null;
}

export interface Tables {
  users: User[];
  rooms: Room[];
  players: Player[];
  games: Game[];
  outbox_events: OutboxEvent[];
}
