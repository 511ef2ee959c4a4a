version: 1
name: room_state
description:
  en: One room's state, players, outbox events, pending stream entries, log problems and failed traces
  ko: 방 하나의 상태, 참가자, 아웃박스 이벤트, 미처리 스트림 항목, 문제 로그, 실패한 트레이스
params:
  code: { type: string, pattern: '[A-Z0-9]{4}|[a-z][0-9][a-z]{2}', case: upper }
  hours: { type: hours, default: 24 }
phrases:
  - room {code}
  - room {code} status
  - room {code} state
  - status of room {code}
  - '{code} 방'
  - '{code} 방 상태'
  - 방 {code}
returns: '{headline,state,outbox[],pending_entries[],log_problems[],failed_traces[],players[]}; keys follow the language, so observe or return it whole'
program: |
  const { code, hours } = params;
  const say = (en, ko) => (language === 'ko' ? ko : en);
  const period = time.last({ hours });

  // The pattern of `code` keeps it safe inside LogQL and TraceQL, which cannot bind values.
  const [[room], players, outbox, ...others] = await Promise.all([
    ...[
      `SELECT r.state, r.updated_at, g.kind, g.finished_at
        FROM rooms r LEFT JOIN games g ON g.room_id = r.id WHERE r.join_code = $1 ORDER BY g.id DESC LIMIT 1`,
      `SELECT u.nickname, p.score FROM players p JOIN rooms r ON r.id = p.room_id JOIN users u ON u.id = p.user_id
        WHERE r.join_code = $1 ORDER BY p.id`,
      `SELECT e.event_type, e.status, e.attempts, e.last_error, e.created_at
        FROM outbox_events e JOIN rooms r ON r.id = e.room_id WHERE r.join_code = $1 ORDER BY e.id`,
    ].map(async (text) => (await sql.query(text, [code])).rows),
    // The room is still worth showing when one of these fails. The host says which, and why.
    ...[
      streams.pending('game:results', { limit: 100 }),
      loki.logs(`{service_name=~".+", level=~"warn|error"} | json | joinCode="${code}"`, { ...period, limit: 20 }),
      tempo.search(`{ span.joinCode = "${code}" && status = error }`, { ...period, limit: 20 }),
      prometheus.query('min by (job) (up{job=~"game-api|outbox-relay|score-worker"})'),
    ].map((call) => call.catch(() => undefined)),
  ]);
  if (!room) return { headline: say(`No room has the join code ${code}.`, `입장 코드가 ${code}인 방은 없습니다.`) };

  const [pending, logs, traces, up] = others;
  const held = pending?.entries.filter((entry) => entry.fields?.joinCode === code);
  const problems = logs?.lines.map(({ at, labels }) => ({ at, ...labels }));
  const down = up?.series.filter(({ value }) => value === 0).map(({ labels }) => labels.job);

  const dead = outbox.find(({ status }) => status === 'DEAD_LETTER');
  const stale = held?.find(({ idleSeconds }) => idleSeconds >= 60);
  const error = problems?.find(({ level }) => level === 'error');
  const minutes = Math.round(stale?.idleSeconds / 60);
  const finding =
    (dead &&
      say(
        `its ${dead.event_type} outbox event was dead-lettered after ${dead.attempts} attempts`,
        `${dead.event_type} 아웃박스 이벤트가 ${dead.attempts}회 시도 끝에 DEAD_LETTER가 되었습니다`,
      )) ||
    (stale &&
      say(
        `${stale.consumer} has held its result for ${minutes} min without acknowledging it`,
        `${stale.consumer}에서 이 방의 결과를 ${minutes}분째 처리하지 않고 있습니다`,
      )) ||
    (error && say(`${error.service_name} logged "${error.msg}"`, `${error.service_name}에 "${error.msg}" 오류가 있습니다`)) ||
    (others.every((result) => result && !result.truncated)
      ? say('no dead letter, held result or logged error was found', '데드레터, 미처리 결과, 오류 로그는 발견되지 않았습니다')
      : say('some sources could not be read in full', '일부 소스는 끝까지 확인하지 못했습니다'));

  const unread = say('could not be read', '조회 실패');
  const table = (rows, columns) =>
    rows?.map((row) => Object.fromEntries(columns.map(([key, en, ko]) => [say(en, ko), row[key]]))) ?? unread;
  const at = (key) => [key, 'time', '시각'];

  return {
    headline: say(`Room ${code} is ${room.state}: ${finding}.`, `${code} 방은 ${room.state} 상태이며, ${finding}.`),
    [say('state', '상태')]: room.state,
    [say('since', '상태_변경_시각')]: room.updated_at,
    [say('game', '게임')]: room.kind,
    [say('game_ended', '게임_종료_시각')]: room.finished_at,
    [say('room_services_down', '다운된_방_관련_서비스')]: up?.series.length ? down : unread,
    [say('outbox', '아웃박스')]: table(outbox, [
      at('created_at'),
      ['event_type', 'event', '이벤트'],
      ['status', 'status', '상태'],
      ['attempts', 'attempts', '시도'],
      ['last_error', 'last_error', '마지막_오류'],
    ]),
    [say('pending_entries', '미처리_스트림_항목')]: table(held, [
      ['group', 'group', '그룹'],
      ['consumer', 'consumer', '컨슈머'],
      ['idleSeconds', 'idle_seconds', '대기_초'],
      ['deliveries', 'deliveries', '전달_횟수'],
    ]),
    [say('log_problems', '문제_로그')]: table(problems, [
      at('at'),
      ['service_name', 'service', '서비스'],
      ['level', 'level', '레벨'],
      ['msg', 'message', '메시지'],
    ]),
    [say('failed_traces', '실패한_트레이스')]: table(traces?.traces, [
      at('at'),
      ['name', 'operation', '작업'],
      ['traceId', 'trace', '트레이스'],
    ]),
    [say('players', '참가자')]: table(players, [
      ['nickname', 'nickname', '닉네임'],
      ['score', 'score', '점수'],
    ]),
  };
