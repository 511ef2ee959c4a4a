import { allActivities, type Tables } from '#demo';
import { answers, lists, pairs, ranks } from '../../checks/index.ts';
import { day, last, totals, type Total } from '../cloudflare/truth.ts';
import type { Question, Truth } from '../question.ts';

const gameTables = ({ game }: Truth): Tables => game.story.tables;

const countsBy = <Row>(rows: Row[], key: (row: Row) => string): Total[] =>
  totals(rows, key, ({ length }) => length).sort(([, a], [, b]) => b - a);

const countProgram = (lead: string, query: string, values = ''): string =>
  `return '${lead}: ' + (await sql.query("${query}", [${values}])).rows[0].count;`;

export const statistics: Question[] = [
  {
    id: 'users-count-ko',
    text: '지금 가입한 유저가 몇 명이에요?',
    expect: (truth) => [answers(gameTables(truth).users.length)],
    solution: countProgram('유저', 'SELECT count(*) FROM users'),
  },
  {
    id: 'users-by-provider',
    text: 'How many users signed up with each provider?',
    expect: (truth) => [pairs(countsBy(gameTables(truth).users, ({ provider }) => provider))],
    solution: `return (await sql.query('SELECT provider, count(*) FROM users GROUP BY 1')).rows;`,
  },
  {
    id: 'rooms-yesterday-ko',
    text: '어제 만들어진 방은 몇 개야?',
    tags: ['time-zone'],
    expect(truth) {
      const { since, until } = day(truth.now, -1);
      const times = gameTables(truth).rooms.map(({ created_at }) => created_at.getTime());
      return [answers(times.filter((time) => time >= since && time < until).length)];
    },
    solution: countProgram(
      '방',
      'SELECT count(*) FROM rooms WHERE created_at >= $1 AND created_at < $2',
      'time.day(-1).from, time.day(-1).to',
    ),
  },
  {
    id: 'rooms-playing',
    text: 'Which rooms are still in PLAYING? Give me their join codes',
    expect(truth) {
      const { rooms } = gameTables(truth);
      const codesOf = (some: typeof rooms): string[] => some.map(({ join_code }) => join_code);
      return [lists(codesOf(rooms.filter(({ state }) => state === 'PLAYING')), codesOf(rooms))];
    },
    solution: `return (await sql.query("SELECT join_code FROM rooms WHERE state = 'PLAYING'")).rows;`,
  },
  {
    id: 'games-favourite-ko',
    text: '지금까지 가장 많이 플레이된 미니게임 종류는 뭐고 몇 번이야?',
    tags: ['held-out'],
    expect(truth) {
      const counts = countsBy(gameTables(truth).games, ({ kind }) => kind);
      const kinds = counts.map(([kind]) => kind);
      return [ranks(kinds.slice(0, 1), kinds), pairs(counts.slice(0, 1))];
    },
    solution: `const { rows } = await sql.query('SELECT kind, count(*) FROM games GROUP BY 1 ORDER BY 2 DESC');
      return '최다 게임: ' + rows[0].kind + ' ' + rows[0].count + '회';`,
  },
  {
    id: 'players-distinct',
    text: 'How many different users have ever joined a room?',
    tags: ['held-out'],
    expect: (truth) => [answers(new Set(gameTables(truth).players.map(({ user_id }) => user_id)).size)],
    solution: countProgram('Users', 'SELECT count(DISTINCT user_id) FROM players'),
  },
  {
    id: 'outbox-dead-total',
    text: 'How many outbox events have ever been dead-lettered, over all time?',
    expect: (truth) => [
      answers(gameTables(truth).outbox_events.filter(({ status }) => status === 'DEAD_LETTER').length),
    ],
    solution: countProgram('Events', "SELECT count(*) FROM outbox_events WHERE status = 'DEAD_LETTER'"),
  },
  {
    id: 'login-errors-ko',
    text: '최근 6시간 동안 auth-api 에러 로그가 몇 건이야?',
    expect({ game, now }) {
      const { since, until } = last(now, { hours: 6 });
      const errors = allActivities(game.story).filter(
        ({ service, level }) => service === 'auth-api' && level === 'error',
      );
      return [answers(errors.filter(({ at }) => at > since && at <= until).length)];
    },
    solution: `const errors = 'sum(count_over_time({service_name="auth-api", level="error"}[$__range]))';
      return '오류: ' + (await loki.query(errors, time.last({ hours: 6 }))).series[0].value;`,
  },
  {
    id: 'stream-unacknowledged',
    text: 'How many entries has the scoring group taken from game:results without acknowledging them?',
    expect: ({ game }) => [answers(game.story.entries.filter(({ heldBy }) => heldBy).length)],
    solution: `return 'Pending: ' + (await streams.pending('game:results', { group: 'scoring' })).entries.length;`,
  },
];
