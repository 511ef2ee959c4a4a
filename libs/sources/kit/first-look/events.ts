// Puts what an examination found on a timeline: when each symptom began, and when it ended.
import type { Phrase } from '#libs/base';
import type { TimelineEvent } from '../timeline/event.ts';
import type { Examination, Finding } from './finding.ts';
import type { FirstLookWording } from './present.ts';
import { sayAmount, sayFinding, saySlice, type Reader } from './wording.ts';

type Wording = Pick<FirstLookWording, 'dataset' | 'figureOf' | 'placeOf'>;

/** A finding that began before the window, or did not end in it, gets a remark, since its events leave that unsaid. */
export function eventsOfLook(
  { findings, window }: Examination,
  wording: Wording,
  reader: Reader,
): { events: TimelineEvent[]; remarks: Phrase[] } {
  const isWithin = (at: string | null): at is string =>
    at !== null && Date.parse(at) >= Date.parse(window.from) && Date.parse(at) < Date.parse(window.to);
  const beginsWithin = ({ onset, beganEarlier }: Finding): boolean => !beganEarlier && isWithin(onset);

  function eventsOf(finding: Finding): TimelineEvent[] {
    const { symptom, member, onset, end } = finding;
    const common = { isEstimate: true, about: wording.placeOf(member), who: null } as const;
    const figure = wording.figureOf(symptom)[reader.language];
    return [
      ...(beginsWithin(finding)
        ? [{ ...common, at: onset, kind: 'onset', says: sayOnset(finding, wording, reader) } as const]
        : []),
      ...(isWithin(end) ? [{ ...common, at: end, kind: 'end', says: [figure] } satisfies TimelineEvent] : []),
    ];
  }

  return {
    events: findings.flatMap(eventsOf),
    remarks: findings
      .filter((finding) => !beginsWithin(finding) || !isWithin(finding.end))
      .map((finding) =>
        sayFinding(finding, wording.figureOf(finding.symptom), wording.placeOf(finding.member), reader),
      ),
  };
}

function sayOnset(finding: Finding, wording: Wording, reader: Reader): string[] {
  const { symptom, where, within, unit } = finding;
  const figure = wording.figureOf(symptom);
  const [now, usual] = [finding.figure, finding.usual].map((amount) => sayAmount(amount, unit, reader));
  const slice = saySlice(where, wording.dataset, reader);
  return [
    { en: `${figure.en} ${now}, against a usual ${usual}`, ko: `${figure.ko} ${now}(평소 ${usual})` },
    ...(within ? [{ en: `concentrated in ${slice}`, ko: `${slice}에 집중` }] : []),
  ].map((piece) => piece[reader.language]);
}
