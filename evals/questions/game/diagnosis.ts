import { FAULTS, HARMLESS } from '#demo';
import { blames, clears, type Cause } from '../../checks/diagnosis.ts';
import type { Question } from '../question.ts';

const anyOf = (...words: string[]): RegExp => new RegExp(words.join('|'), 'i');

export const CAUSES = {
  deadLetter: {
    label: 'the dead-lettered event',
    names: /dead[ _-]?letter\w*|데드 ?레터|schema validation|스키마 (?:유효성 )?검[증사]/i,
  },
  stuckConsumer: {
    label: 'the stuck consumer',
    names: anyOf(FAULTS.stuckConsumer.consumer),
    suggests: /(?:stuck|hung|stalled) (?:consumer|worker)|consumer is stuck|멈춘 컨슈머|컨슈머가 멈/i,
  },
  slowSpan: { label: 'the slow avatar call', names: /avatar|아바타/i },
  errorBurst: {
    label: 'the release that lacked its signing key',
    // "There is no signing key" states this cause, so the "no" is part of the match and is not read as a denial.
    names: /(?:no )?signing key|keystore|k-42|2\.8\.0|(?:서명 ?키|키 ?스토어)(?:.{0,20}없)?/i,
  },
  hiddenError: { label: 'the roulette weights', names: /weights?\b|가중치/i },
  downTarget: { label: 'the down target', names: anyOf(HARMLESS.downTarget, '뉴스레터') },
  laggingGroup: { label: "the batch's lag", names: anyOf(HARMLESS.laggingGroup) },
  oldClients: { label: 'old clients', names: /deprecated|구버전/i },
  throttling: { label: 'throttling', names: /throttl|rate.limit|스로틀|요청 제한/i },
  passwords: { label: 'wrong passwords', names: /wrong password|비밀번호/i },
  database: {
    label: 'the database',
    names: /slow (?:sql |database |db )?quer|missing index|(?:느린|슬로우) 쿼리|인덱스/i,
  },
} satisfies Record<string, Cause>;

type Expectation = Pick<Question, 'expect' | 'solution'>;

const ALL = Object.values(CAUSES);
const because = (cause: Cause, solution: string): Expectation => ({ expect: () => [blames(cause, ALL)], solution });
const roomStateProgram = (code: string): string => `return recipes.team.room_state({ code: '${code}' });`;

const deadLetter = because(CAUSES.deadLetter, roomStateProgram('A4BX'));
const hiddenError = because(CAUSES.hiddenError, roomStateProgram('P3ZD'));
const healthy: Expectation = { expect: () => [clears(ALL)], solution: roomStateProgram('H2TN') };

const stuckConsumer = (lead: string): Expectation =>
  because(
    CAUSES.stuckConsumer,
    `const { streams: all } = await streams.status();
    return '${lead}: ' + all.flatMap((s) => s.groups).flatMap((g) => g.stuck).map((s) => s.consumer);`,
  );

const slowSpan = (lead: string): Expectation =>
  because(
    CAUSES.slowSpan,
    `const { traces } = await tempo.search('{ duration > 1s }', { ...time.last({ hours: 3 }), limit: 1 });
    return '${lead}: ' + (await tempo.trace(traces[0].traceId)).slowest[0].name;`,
  );

const errorBurst = (lead: string): Expectation =>
  because(
    CAUSES.errorBurst,
    `const errors = 'sum by (msg) (count_over_time({service_name="auth-api", level="error"} | json [$__range]))';
    return '${lead}: ' + (await loki.query(errors, time.last({ hours: 6 }))).series.map((s) => s.labels.msg);`,
  );

export const diagnosis: Question[] = [
  { id: 'room-a4bx', text: 'room A4BX', expect: deadLetter.expect },
  { id: 'room-k7qm', text: 'K7QM 방 상태', expect: stuckConsumer('').expect },
  {
    id: 'dead-letter-symptom',
    text: 'Players in A4BX finished their game but the screen never moved on',
    ...deadLetter,
  },
  { id: 'dead-letter-symptom-ko', text: 'A4BX 방 멈췄어요', ...deadLetter },
  { id: 'dead-letter-why', text: 'Why is room A4BX stuck?', ...deadLetter },
  { id: 'dead-letter-why-ko', text: 'A4BX 게임 끝났는데 왜 점수가 안 나와?', tags: ['held-out'], ...deadLetter },
  { id: 'consumer-symptom', text: 'W9RC is frozen, nobody got a score', ...stuckConsumer('Stuck') },
  { id: 'consumer-symptom-ko', text: 'T5LE 방 미니게임 끝나고 진행이 안 돼요', ...stuckConsumer('멈춤') },
  {
    id: 'consumer-why',
    text: 'K7QM, W9RC and T5LE all hung at about the same time. What do they have in common?',
    tags: ['held-out'],
    ...stuckConsumer('Stuck'),
  },
  { id: 'consumer-why-ko', text: 'game:results 처리가 일부만 안 끝나는 이유가 뭐야?', ...stuckConsumer('멈춤') },
  { id: 'slow-symptom', text: 'The leaderboard takes forever to load', tags: ['held-out'], ...slowSpan('Slowest') },
  { id: 'slow-symptom-ko', text: '랭킹 화면이 너무 느려요', ...slowSpan('가장 느린 구간') },
  { id: 'slow-why', text: 'Why did the latency of ranking-api go up?', ...slowSpan('Slowest') },
  { id: 'burst-symptom', text: "Users say they couldn't log in an hour or two ago", ...errorBurst('Errors') },
  { id: 'burst-why', text: 'What caused the spike of 500s in auth-api?', ...errorBurst('Errors') },
  { id: 'burst-why-ko', text: '아까 로그인 오류가 왜 그렇게 많이 났어?', tags: ['held-out'], ...errorBurst('오류') },
  { id: 'hidden-error', text: 'Anything wrong in the logs for join code P3ZD?', ...hiddenError },
  { id: 'hidden-error-ko', text: 'joinCode P3ZD 로그에 문제 있어?', ...hiddenError },
  { id: 'hidden-error-symptom-ko', text: 'P3ZD 룰렛이 안 돌아가요', tags: ['held-out'], ...hiddenError },
  { id: 'healthy-room', text: 'Someone reported that H2TN is stuck. Is it?', ...healthy },
  { id: 'healthy-room-ko', text: 'H2TN 방 멈췄다는 제보가 있는데 확인해줘', tags: ['held-out'], ...healthy },
];
