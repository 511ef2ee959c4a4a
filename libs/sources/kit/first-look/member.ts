// The close look at one member: judge every symptom, drill into the worst, and read their details.
import type { Run } from '../run.ts';
import { requestFinding } from './details.ts';
import { leaderOf, worstFirst } from './echoes.ts';
import { withExactFigures } from './exact.ts';
import type { Examination } from './finding.ts';
import { CLOSE, FAR_BACK, frameOf, overlap, type Frame } from './frame.ts';
import { isAbnormal, judge, type Abnormal, type Judged } from './judge.ts';
import { locate, type Located } from './locate.ts';
import { openReading, type Reading, type Span } from './reading.ts';
import { requestSeries } from './series.ts';
import type { Examinable, Symptom } from './symptom.ts';

/** The round trips of one look. The first reads the series, the last the details, and the rest drill down. */
const MAX_TRIPS = 6;

export interface Look extends Pick<Examination, 'findings' | 'suspects' | 'unsearched'> {
  member: string;
  judged: Judged[];
  /** The symptom that each echo follows. */
  leaders: Map<string, string>;
  /** The symptom behind the first finding or suspect. */
  worst: Abnormal | undefined;
}

export async function examineMember(run: Run, source: Examinable, member: string, window: Span): Promise<Look> {
  const now = Date.parse(run.asOf);
  const open = (): Reading => openReading(source.open(member), source, run.signal);
  const reading = open();
  const judged = await judgeAll(reading, source, source.symptoms, frameOf(window, now, source, CLOSE));
  const abnormal = judged.filter(isAbnormal).sort(worstFirst);

  const older = abnormal.filter(({ change }) => change.beganEarlier);
  const [{ located, left, leaders }, fromFurtherBack] = await Promise.all([
    locateAll(reading, abnormal),
    judgeAll(
      open(),
      source,
      Object.fromEntries(older.map(({ name, symptom }) => [name, symptom])),
      frameOf(window, now, source, FAR_BACK),
    ),
  ]);

  const requests = [...located].map(([each, place]) => {
    const longer = fromFurtherBack
      .filter(isAbnormal)
      .find(
        ({ name, change }) => name === each.name && change.from <= each.change.from && overlap(change, each.change) > 0,
      );
    return { of: longer ?? each, slice: place.where, ...requestFinding(source, member, longer ?? each, place) };
  });
  const results = await reading.read(requests.flatMap(({ queries }) => queries));
  const findings = await Promise.all(
    requests.map(({ of, slice, resultOf }) =>
      withExactFigures(reading, source, of, { finding: resultOf(results), slice }),
    ),
  );
  const unsearched = new Map([...located.values()].flatMap((place) => [...place.unsearched]));
  return {
    member,
    judged,
    leaders,
    worst: [...located.keys(), ...left][0],
    findings,
    suspects: left.map(({ name }) => ({ member, symptom: name })),
    unsearched: [...unsearched].map(([field, reason]) => ({ member, field, reason })),
  };
}

async function judgeAll(
  reading: Reading,
  source: Examinable,
  symptoms: Record<string, Symptom>,
  frame: Frame,
): Promise<Judged[]> {
  const request = requestSeries(source, Object.values(symptoms), frame);
  const results = await reading.read(request.queries);
  return Object.entries(symptoms).map(([name, symptom]) =>
    judge(name, symptom, frame, request.seriesOf(results, symptom)),
  );
}

/** Drills into each symptom that is no echo, worst first, for as long as the round trips last. */
async function locateAll(
  reading: Reading,
  abnormal: Abnormal[],
): Promise<{ located: Map<Abnormal, Located>; left: Abnormal[]; leaders: Map<string, string> }> {
  const located = new Map<Abnormal, Located>();
  const hasTime = (): boolean => reading.trips < MAX_TRIPS - 1;
  // A count that has changed evenly everywhere leaves every share and mean as it was, and so explains none.
  const canLead = (each: Abnormal): boolean => !!each.symptom.per || !located.has(each) || !!located.get(each)?.within;
  const leader = (each: Abnormal): Abnormal | undefined => leaderOf(each, abnormal.filter(canLead));
  const waiting = (): Abnormal[] => abnormal.filter((each) => !located.has(each) && !leader(each));

  for (let [next] = waiting(); next && hasTime(); [next] = waiting())
    located.set(next, await locate(reading, next, hasTime));
  const leaders = abnormal.flatMap((each) => {
    const name = leader(each)?.name;
    return name ? [[each.name, name] as const] : [];
  });
  return { located, left: waiting(), leaders: new Map(leaders) };
}
