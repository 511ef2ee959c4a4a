// Presents a first look: the worst finding, where it lies and what changed before it, and then the rest.
import type { Phrase } from '#libs/base';
import type { Answer, Series, Table } from '#libs/messages';
import type { MeasuredDataset } from '../forms/measure/dataset.ts';
import { capitalize } from '../forms/words.ts';
import type { Runbook } from '../others.ts';
import type { Timeline, TimelineEntry } from '../timeline/entry.ts';
import { nearestFirst, timelineTable } from '../timeline/onset.ts';
import type { Examination, Finding, MemberState, SymptomState } from './finding.ts';
import { sayAskedIsUsual, sayUnjudged, sayVerdict } from './verdict.ts';
import { isOngoing, sayAmount, sayFinding, sayNearestChange, sayWhere, type Reader } from './wording.ts';

/** A change longer before an onset than this is not listed with it. */
export const LOOK_BACK_HOURS = 6;
const ROLLBACK_WITHIN_MS = 3_600_000;
const MAX_CHARTS = 2;
const MAX_SUSPECTS = 10;

const UNSEARCHED = {
  en: 'I could not search every field, so I cannot say where the change lies.',
  ko: '일부 항목을 조회하지 못해 변화가 어디에 몰려 있는지는 알 수 없습니다.',
};

export interface FirstLook extends Examination {
  /** Names the scope, such as "example.com" or "300 zones". */
  place: Phrase;
  /** The symptoms that the question named. */
  asked: string[];
  timeline: Timeline;
  runbook: Runbook | undefined;
}

/** How a source words what it examined. */
export interface FirstLookWording {
  dataset: MeasuredDataset;
  /** Names the figure of a symptom, such as "5xx rate". Two symptoms may share one. */
  figureOf(symptom: string): Phrase;
  placeOf(member: string): string;
  /** What the source can add about a finding, such as whether the origin or the edge answered. */
  explain(finding: Finding): Phrase[];
  /** Names some members, or the first few of many. */
  list(members: string[]): Phrase;
  /** Warns of figures that make no finding, but are bad all the same. */
  cautions(states: MemberState[]): Phrase[];
}

export function presentFirstLook(look: FirstLook, wording: FirstLookWording, reader: Reader): Answer {
  const { language } = reader;
  const described = look.findings.map((finding) => describe(finding, look, wording, reader));
  const opening = sayAskedIsUsual(look, wording);
  const [[headline = sayVerdict(look), ...first] = [], ...others] = opening ? [[opening], ...described] : described;
  const deployment = suspectDeployment(look, reader);
  const paragraphs = [
    first,
    ...others,
    wording.cautions(look.states),
    [suspectsOf(look, wording)],
    ...sayUnjudged(look, wording),
    remedies(look.runbook, deployment),
  ];
  return {
    headline: headline[language],
    paragraphs: paragraphs
      .map((sentences) => sentences.flatMap((each) => each?.[language] ?? []).join(' '))
      .filter(Boolean),
    code: deployment?.rollback ? [deployment.rollback] : [],
    facts: factsOf(look, wording, reader),
    series: look.findings.slice(0, MAX_CHARTS).map((finding) => chartOf(finding, wording, reader)),
    tables: changeTables(look, wording, reader),
  };
}

function describe(finding: Finding, look: FirstLook, wording: FirstLookWording, reader: Reader): Phrase[] {
  const { symptom, member } = finding;
  const isSearched = !look.unsearched.some((each) => each.member === member);
  const isFirstOfMember = look.findings.find((each) => each.member === member) === finding;
  return [
    sayFinding(finding, wording.figureOf(symptom), wording.placeOf(member), reader),
    finding.within || isSearched ? sayWhere(finding, wording.dataset, reader) : UNSEARCHED,
    ...wording.explain(finding),
    ...(isFirstOfMember ? changeBefore(finding, look.timeline, reader) : []),
  ];
}

/** Returns the changes to a finding's member in the hours before its onset, nearest first. */
function changesBefore({ member, onset }: Finding, { entries }: Timeline): TimelineEntry[] {
  const minutesBefore = (at: string): number => (Date.parse(onset) - Date.parse(at)) / 60_000;
  return entries
    .filter(
      ({ zone, at }) =>
        (zone ?? member) === member && minutesBefore(at) > -1 && minutesBefore(at) <= LOOK_BACK_HOURS * 60,
    )
    .toSorted((a, b) => minutesBefore(a.at) - minutesBefore(b.at));
}

function changeBefore(finding: Finding, timeline: Timeline, reader: Reader): Phrase[] {
  const [nearest] = changesBefore(finding, timeline);
  // A symptom that began before all that was read has no known onset to be near to.
  if (finding.beganEarlier) return [];
  if (nearest) return [sayNearestChange(nearest, finding.onset, reader)];
  const none = {
    en: `No change is on record in the ${LOOK_BACK_HOURS} hours before it.`,
    ko: `그 전 ${LOOK_BACK_HOURS}시간 동안 기록된 변경은 없습니다.`,
  };
  return timeline.unread.length > 0 ? [] : [none];
}

/** Each member's changes are laid beside its own worst finding. */
function changeTables({ findings, timeline }: FirstLook, wording: FirstLookWording, { language }: Reader): Table[] {
  const byMember = Map.groupBy(findings, ({ member }) => member);
  return [...byMember].flatMap(([member, [worst]]) => {
    const entries = timeline.entries.filter(({ zone }) => (zone ?? member) === member);
    if (!worst || entries.length === 0) return [];
    const table = timelineTable(nearestFirst(entries, worst.onset), language, worst.onset);
    return byMember.size > 1 ? { ...table, title: `${table.title}: ${wording.placeOf(member)}` } : table;
  });
}

/** A deployment is offered for rollback only if it came shortly before a symptom that is still there. */
function suspectDeployment({ findings: [worst], timeline }: FirstLook, reader: Reader): TimelineEntry | undefined {
  if (!worst || !isOngoing(worst, reader) || worst.beganEarlier) return undefined;
  const isNear = ({ at }: TimelineEntry): boolean => Date.parse(worst.onset) - Date.parse(at) <= ROLLBACK_WITHIN_MS;
  return changesBefore(worst, timeline).find((entry) => entry.rollback !== undefined && isNear(entry));
}

function remedies(runbook: Runbook | undefined, deployment: TimelineEntry | undefined): (Phrase | undefined)[] {
  return [
    runbook && { en: `Runbook: ${runbook.title} (${runbook.id}).`, ko: `런북: ${runbook.title} (${runbook.id}).` },
    deployment && {
      en: `If the deployment of ${deployment.target} is at fault, this command brings back the one before. I have run nothing.`,
      ko: `${deployment.target} 배포가 원인이라면 아래 명령으로 이전 버전으로 되돌릴 수 있습니다. 아무것도 실행하지 않았습니다.`,
    },
  ];
}

function suspectsOf({ suspects }: FirstLook, wording: FirstLookWording): Phrase | undefined {
  const list = (language: keyof Phrase): string =>
    suspects
      .slice(0, MAX_SUSPECTS)
      .map(({ member, symptom }) => `${wording.placeOf(member)} (${wording.figureOf(symptom)[language]})`)
      .join(', ') + (suspects.length > MAX_SUSPECTS ? ` (+${suspects.length - MAX_SUSPECTS})` : '');
  if (suspects.length === 0) return undefined;
  return {
    en: `Also unusual, and not examined: ${list('en')}.`,
    ko: `자세히 보지 않았지만 평소와 다른 곳: ${list('ko')}.`,
  };
}

/** The figures that have no finding of their own, each beside what is usual. */
function factsOf({ symptoms }: FirstLook, wording: FirstLookWording, reader: Reader): Answer['facts'] {
  const { language } = reader;
  const byFigure = Map.groupBy(symptoms, ({ symptom }) => capitalize(wording.figureOf(symptom)[language]));
  return [...byFigure].flatMap(([label, states]) => {
    const state = states.find((each) => each.state === 'abnormal') ?? states[0];
    const value = state && sayState(state, wording, reader);
    return value ? { label, value: value[language] } : [];
  });
}

function sayState(
  { state, follows, figure, usual, unit }: SymptomState,
  wording: FirstLookWording,
  reader: Reader,
): Phrase | undefined {
  if (figure === null || usual === null || (state !== 'normal' && follows === undefined)) return undefined;
  const [now, before] = [figure, usual].map((amount) => sayAmount(amount, unit, reader));
  const { en, ko } = follows === undefined ? { en: '', ko: '' } : wording.figureOf(follows);
  return {
    en: `${now} (usual ${before})${en && ` while the ${en} moved`}`,
    ko: `${now} (평소 ${before})${ko && `, ${ko} 변화가 있던 동안의 값`}`,
  };
}

function chartOf({ symptom, member, unit, points }: Finding, wording: FirstLookWording, { language }: Reader): Series {
  const line = (side: 'figure' | 'usual'): Series['points'] =>
    points.flatMap(({ at, [side]: value }) => (value === null ? [] : { at, value }));
  const perMinute = unit === 'perMinute' ? { en: ' a minute', ko: '(분당)' }[language] : '';
  return {
    title: `${wording.placeOf(member)}: ${wording.figureOf(symptom)[language]}${perMinute}`,
    kind: unit === 'perMinute' ? 'count' : unit,
    points: line('figure'),
    isIllustration: true,
    compared: { title: { en: 'Usual', ko: '평소' }[language], points: line('usual') },
  };
}
