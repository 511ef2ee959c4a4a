// Reads a finding's figures again for its own minutes. In long intervals, a short change is mixed with ordinary time.
import { OpsError } from '#libs/base';
import type { Finding, Slice } from './finding.ts';
import { HOUR, MINUTE, startsOf } from './frame.ts';
import type { Abnormal } from './judge.ts';
import type { Reading } from './reading.ts';
import { sum } from './score.ts';
import { requestSeries } from './series.ts';
import { figureOf } from './sums.ts';
import type { Examinable } from './symptom.ts';
import { conditionsOf } from './totals.ts';

/** The two intervals at the edges of a longer change than this hardly move its figure. */
const MAX_LENGTH = 24 * HOUR;

/** If the read fails, the finding keeps the figures of the whole intervals. */
export async function withExactFigures(
  reading: Reading,
  source: Examinable,
  { symptom, frame }: Abnormal,
  { finding, slice }: { finding: Finding; slice: Slice },
): Promise<Finding> {
  const last = symptom.per ? frame.to : Math.min(frame.to, frame.settled);
  const span = { from: Date.parse(finding.onset), to: finding.end === null ? last : Date.parse(finding.end) };
  if (frame.grain === MINUTE || span.to <= span.from || span.to - span.from > MAX_LENGTH) return finding;

  const requests = (finding.within ? [{}, slice] : [{}]).map((where) =>
    requestSeries(source, [symptom], { spans: [span], grain: MINUTE }, conditionsOf(where)),
  );
  const results = await reading.read(requests.flatMap(({ queries }) => queries));
  const [whole, part] = requests.map((request) => {
    const series = request.seriesOf(results, symptom);
    if (series instanceof OpsError) return null;
    const minutes = startsOf(span, MINUTE).flatMap((start) => series(start) ?? []);
    return figureOf(symptom, sum(minutes.map(({ bad }) => bad)), sum(minutes.map(({ total }) => total)));
  });
  const { figure, within } = finding;
  return {
    ...finding,
    figure: whole ?? figure,
    ...(within && { within: { ...within, figure: part ?? within.figure } }),
  };
}
