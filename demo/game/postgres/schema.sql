SET TimeZone = 'UTC';

CREATE TYPE room_state AS ENUM ('READY', 'PLAYING', 'ROULETTE', 'DONE');
CREATE TYPE game_kind AS ENUM ('CARD_GAME', 'RACING_GAME', 'LADDER_GAME', 'SPEED_TOUCH');
CREATE TYPE event_type AS ENUM ('ROOM_CREATED', 'GAME_FINISHED', 'ROOM_CLOSED');
CREATE TYPE event_status AS ENUM ('PENDING', 'PUBLISHED', 'DEAD_LETTER');

CREATE TABLE users (
  id int PRIMARY KEY,
  email text NOT NULL UNIQUE,
  nickname text NOT NULL UNIQUE,
  refresh_token text NOT NULL,
  provider text NOT NULL,
  created_at timestamptz NOT NULL
);
CREATE TABLE rooms (
  id int PRIMARY KEY,
  join_code text NOT NULL UNIQUE,
  state room_state NOT NULL,
  host_id int NOT NULL REFERENCES users,
  created_at timestamptz NOT NULL,
  updated_at timestamptz NOT NULL
);
CREATE TABLE players (
  id int PRIMARY KEY,
  room_id int NOT NULL REFERENCES rooms,
  user_id int NOT NULL REFERENCES users,
  score int,
  joined_at timestamptz NOT NULL,
  UNIQUE (room_id, user_id)
);
CREATE TABLE games (
  id int PRIMARY KEY,
  room_id int NOT NULL REFERENCES rooms,
  kind game_kind NOT NULL,
  started_at timestamptz NOT NULL,
  finished_at timestamptz
);
CREATE TABLE outbox_events (
  id int PRIMARY KEY,
  room_id int NOT NULL REFERENCES rooms,
  event_type event_type NOT NULL,
  status event_status NOT NULL,
  attempts int NOT NULL,
  last_error text,
  created_at timestamptz NOT NULL,
  published_at timestamptz
);

CREATE ROLE opsgate;
GRANT SELECT ON rooms, players, games, outbox_events TO opsgate;
GRANT SELECT (id, email, nickname, provider, created_at) ON users TO opsgate;
