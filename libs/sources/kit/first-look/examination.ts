// Examines a scope. A few members each get a close look. Many are screened first, and the worst of them get one.
import type { Phrase, Window } from '#libs/base';
import { unanswerable } from '../forms/measure/plan.ts';
import type { Run } from '../run.ts';
import { leaderOf, worstFirst } from './echoes.ts';
import type { Examination, MemberState, SymptomState } from './finding.ts';
import { DAY, frameOf, QUICK } from './frame.ts';
import { isAbnormal, judge, type Judged } from './judge.ts';
import { examineMember, type Look } from './member.ts';
import { openReading, windowOf, type Span } from './reading.ts';
import { requestSeries } from './series.ts';
import { figureOf } from './sums.ts';
import type { Examinable, Symptom } from './symptom.ts';

const MAX_CLOSE_LOOKS = 3;
const MAX_SCREENED_DAYS = 8;
const WORST_FIRST = ['abnormal', 'unread', 'thin', 'normal'] as const;

/** `unread` lists the members of which no symptom could be read. */
export async function examineMembers(
  run: Run,
  source: Examinable,
  members: string[],
  window: Window,
): Promise<Examination & { unread: string[] }> {
  const asked = { from: Date.parse(window.from), to: Date.parse(window.to) };
  const screened = members.length > MAX_CLOSE_LOOKS ? await screen(run, source, members, asked) : undefined;
  const chosen =
    screened
      ?.filter(({ worst }) => worst)
      .map(({ member }) => member)
      .slice(0, MAX_CLOSE_LOOKS) ?? members;
  const close = await Promise.all(chosen.map((member) => examineMember(run, source, member, asked)));
  const looks = [...inOrder(close), ...(screened ?? []).filter(({ member }) => !chosen.includes(member))];

  const findings = looks.flatMap((look) => look.findings);
  const suspects = looks.flatMap((look) => look.suspects);
  const states = looks.flatMap(({ member, judged }) => judged.map((each) => memberState(member, each)));
  const has = (wanted: MemberState['state']): boolean => states.some(({ state }) => state === wanted);
  const { from } = frameOf(asked, Date.parse(run.asOf), source, QUICK).window;
  if (from > asked.from) run.incomplete(startIsGone(source.keptDays));
  const isNormal = has('normal') && !has('unread') && suspects.length === 0 && from <= asked.from;
  return {
    verdict: findings.length > 0 ? 'abnormal' : isNormal ? 'normal' : 'unknown',
    window: from > asked.from ? windowOf({ ...asked, from }) : window,
    findings,
    symptoms: Object.entries(source.symptoms).map(([name, symptom]) => stateOf(name, symptom, looks)),
    states,
    suspects,
    unsearched: looks.flatMap((look) => look.unsearched),
    unread: looks.filter(({ judged }) => judged.every(({ state }) => state === 'unread')).map(({ member }) => member),
  };
}

/** Judges every member in coarse intervals, and returns them with the worst first. */
async function screen(run: Run, source: Examinable, members: string[], window: Span): Promise<Look[]> {
  if (window.to - window.from > MAX_SCREENED_DAYS * DAY) {
    throw unanswerable({
      en: `More than ${MAX_CLOSE_LOOKS} can be checked at once over at most ${MAX_SCREENED_DAYS} days. Name fewer, or a shorter period.`,
      ko: `대상이 ${MAX_CLOSE_LOOKS}개를 넘으면 최대 ${MAX_SCREENED_DAYS}일까지 점검할 수 있습니다. 대상이나 기간을 줄여 주세요.`,
    });
  }
  const frame = frameOf(window, Date.parse(run.asOf), source, QUICK);
  const request = requestSeries(source, Object.values(source.symptoms), frame);
  const results = await openReading(source.openAll(members), source, run.signal).read(request.queries);
  const looks = members.map((member): Look => {
    const judged = Object.entries(source.symptoms).map(([name, symptom]) =>
      judge(name, symptom, frame, request.seriesOf(results, symptom, member), members.length),
    );
    const abnormal = judged.filter(isAbnormal).sort(worstFirst);
    const worst = abnormal.find((each) => !leaderOf(each, abnormal));
    const suspects = worst ? [{ member, symptom: worst.name }] : [];
    return { member, judged, leaders: new Map(), worst, findings: [], suspects, unsearched: [] };
  });
  return inOrder(looks);
}

function inOrder(looks: Look[]): Look[] {
  return looks.toSorted((a, b) =>
    a.worst && b.worst ? worstFirst(a.worst, b.worst) : Number(!a.worst) - Number(!b.worst),
  );
}

function startIsGone(days: number): Phrase {
  return {
    en: `The start of the period was not examined, because these figures are kept for only ${days} days.`,
    ko: `이 수치는 ${days}일만 보관되어, 기간의 앞부분은 점검하지 못했습니다.`,
  };
}

function memberState(member: string, judged: Judged): MemberState {
  const { name, symptom, state, reason } = judged;
  return { member, symptom: name, state, reason, ...figuresOf(symptom, judged) };
}

function stateOf(name: string, symptom: Symptom, looks: Look[]): SymptomState {
  const all = looks.flatMap((look) =>
    look.judged.filter((each) => each.name === name).map((judged) => ({ look, judged })),
  );
  const state = WORST_FIRST.find((each) => all.some(({ judged }) => judged.state === each)) ?? 'thin';
  const worst = all.filter(({ judged }) => judged.state === state);
  const reason = worst[0]?.judged.reason;
  const [follows] = worst.every(({ look }) => look.leaders.has(name))
    ? worst.map(({ look }) => look.leaders.get(name))
    : [];
  return {
    symptom: name,
    state,
    ...(reason && { reason }),
    members: state === 'normal' ? [] : worst.map(({ look }) => look.member),
    ...(follows && { follows }),
    ...figuresOf(symptom, all.length === 1 ? all[0]?.judged : undefined),
    unit: symptom.unit,
  };
}

function figuresOf(symptom: Symptom, judged: Judged | undefined): Pick<SymptomState, 'figure' | 'usual'> {
  const { bad = 0, usual = 0, total = 0 } = (judged && isAbnormal(judged) ? judged.change : judged?.sums) ?? {};
  return { figure: figureOf(symptom, bad, total), usual: figureOf(symptom, usual, total) };
}
