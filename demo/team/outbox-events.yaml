version: 1
name: outbox_events
description:
  en: Outbox events in one status, newest first
  ko: 특정 상태의 아웃박스 이벤트(최신순)
params:
  status: { type: enum, values: [DEAD_LETTER, PENDING, PUBLISHED], default: DEAD_LETTER }
  hours: { type: hours, default: 24 }
phrases:
  - dead letters
  - dead-lettered outbox events
  - '{status} outbox events'
  - 데드레터 이벤트
  - '{status} 아웃박스 이벤트'
returns: '{headline,events[]}; keys follow the language, so observe or return it whole'
program: |
  const { status, hours } = params;
  const say = (en, ko) => (language === 'ko' ? ko : en);
  const { rows } = await sql.query(
    `SELECT e.created_at, r.join_code, r.state, e.event_type, e.attempts, e.last_error, count(*) OVER () AS total
      FROM outbox_events e JOIN rooms r ON r.id = e.room_id
      WHERE e.status = $1 AND e.created_at >= $2 ORDER BY e.created_at DESC LIMIT 50`,
    [status, time.ago({ hours })],
  );
  const total = rows[0]?.total ?? 0;
  const counted = say(
    `${total} outbox ${total === 1 ? 'event' : 'events'} from the last ${hours} h ${total === 1 ? 'is' : 'are'} ${status}.`,
    `최근 ${hours}시간의 ${status} 아웃박스 이벤트는 ${total}건입니다.`,
  );
  const cut = say(` The newest ${rows.length} are shown.`, ` 최신 ${rows.length}건만 표시합니다.`);
  return {
    headline: counted + (total > rows.length ? cut : ''),
    [say('events', '이벤트')]: rows.map((row) => ({
      [say('time', '시각')]: row.created_at,
      [say('room', '방')]: row.join_code,
      [say('room_state', '방_상태')]: row.state,
      [say('event', '이벤트')]: row.event_type,
      [say('attempts', '시도')]: row.attempts,
      [say('last_error', '마지막_오류')]: row.last_error,
    })),
  };
