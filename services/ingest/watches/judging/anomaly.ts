// Judges an anomaly watch: it tells when a first look turns abnormal, and when that ends. A look now and then finds
// something by chance, and a watch makes two thousand a week. So a finding must also last, and be large.
import { z } from 'zod';
import { formatInstant, refusal } from '#libs/base';
import { noData, partlyRead, type Judge, type News, type Occasion, type Result } from './judge.ts';
import type { Episode } from './memory.ts';
import { aboutOf, FIRST_LOOK, formOf } from './subject.ts';
import { DAY_MS, iso, lastMinutes, MINUTE_MS } from './time.ts';

const LEAST_WINDOW_MS = 30 * MINUTE_MS;
/** How long a finding must have lasted. */
const LASTING_MS = 8 * MINUTE_MS;
const GREAT = { times: 15, lastingMs: 5 * MINUTE_MS };
/** How many times over the figure must have moved, in the whole or in the part that holds the change. */
const LEAST_TIMES = 2;
/** A change that is in no one part, and took this long to show, is mostly the figure's own drift. */
const CREEPING = { afterMs: 25 * MINUTE_MS, times: 4 };
/** An anomaly has ended once no look has found it for this long. */
const CALM_MS = 10 * MINUTE_MS;
/** An anomaly this soon after the end of another is told in the same thread. */
const FLAP_MS = 60 * MINUTE_MS;

const TOO_QUIET = { en: 'There is too little traffic to judge.', ko: '트래픽이 너무 적어 판단할 수 없습니다.' };

const Instant = z.string().transform(Date.parse);
const Sign = z.object({ zone: z.string(), symptom: z.string() });
const Figures = z.object({ figure: z.number(), usual: z.number() });
const Finding = Sign.extend({
  ...Figures.shape,
  unit: z.string(),
  onset: Instant,
  end: Instant.nullable(),
  within: Figures.optional(),
});
type Finding = z.infer<typeof Finding>;
const Look = z.object({
  verdict: z.string(),
  findings: z.array(Finding),
  suspects: z.array(Sign),
  symptoms: z.array(z.object({ symptom: z.string(), state: z.string(), zones: z.array(z.string()) })),
  coverage: z.object({ read: z.array(z.string()) }),
});
type Look = z.infer<typeof Look>;

export const anomalyJudge: Judge = {
  check({ read }) {
    if (formOf(read)?.form.of === FIRST_LOOK) return;
    throw refusal('watch_no_look', {
      en: 'Only zones and hosts can be watched for anomalies. For anything else, set a threshold or watch for changes.',
      ko: '이상 감시는 존과 호스트에만 쓸 수 있습니다. 그 밖에는 임계값이나 변경 감시를 사용하세요.',
    });
  },

  read({ watch, sinceMs }) {
    const window = lastMinutes(Math.min(Math.max(LEAST_WINDOW_MS, sinceMs + LASTING_MS), DAY_MS));
    return { form: { ...formOf(watch.read)?.form, of: FIRST_LOOK, window } };
  },

  judge(occasion, result) {
    const { at, memory } = occasion;
    const look = Look.parse(result.data);
    const episodes = { ...memory.episodes };
    const news: News[] = [];

    const alarming = look.findings.filter((finding) => isAlarming(finding, occasion));
    for (const [zone, findings] of Map.groupBy(alarming, (finding) => finding.zone)) {
      const known = episodes[zone];
      const open = known?.endedAt === undefined ? known : undefined;
      const [first] = findings.filter(
        ({ symptom, end }) => !open?.symptoms.includes(symptom) && (end ?? at) > (known?.endedAt ?? 0),
      );
      if (!first) continue;
      const id = `${result.id}-${zone}`;
      const under = known && at - (known.endedAt ?? at) < FLAP_MS ? known.thread : undefined;
      const symptoms = [...new Set([...(open?.symptoms ?? []), ...findings.map(({ symptom }) => symptom)])];
      episodes[zone] = { thread: under ?? id, onset: open?.onset ?? first.onset, symptoms, seenAt: first.end ?? at };
      news.push({ id, under, ...began(first, occasion, result), ...(open && { signal: undefined }) });
    }

    for (const [zone, episode] of Object.entries(episodes)) {
      if (episode.endedAt !== undefined) continue;
      if (goesOn(look, zone, episode)) episodes[zone] = { ...episode, seenAt: at };
      else if (at - episode.seenAt >= CALM_MS && wasJudged(look, zone, episode)) {
        episodes[zone] = { ...episode, endedAt: at };
        news.push({ id: `${result.id}-${zone}-over`, under: episode.thread, ...ended(look, zone, episode, occasion) });
      }
    }

    const isThin = look.verdict === 'unknown' && look.suspects.length === 0;
    return {
      news,
      memory: { episodes },
      isFiring: Object.values(episodes).some(({ endedAt }) => endedAt === undefined),
      trouble: partlyRead(result) ?? (isThin ? noData(TOO_QUIET, occasion) : undefined),
    };
  },
};

const timesOver = ({ figure, usual }: z.infer<typeof Figures>): number => Math.max(figure / usual, usual / figure);

/** A finding that has ended counts if it went on since the last look, as it can when looks are far apart. */
function isAlarming(finding: Finding, { at, sinceMs, isFresh }: Occasion): boolean {
  const { onset, end, within, unit } = finding;
  const [lengthMs, times] = [(end ?? at) - onset, timesOver(finding)];
  // One stalled request can multiply a mean, above all that of a small part of the traffic.
  const isMean = unit === 'ms';
  if (end !== null && end < at - sinceMs) return false;
  if (lengthMs < (times >= GREAT.times && !isMean ? GREAT.lastingMs : LASTING_MS)) return false;
  if (within && timesOver(isMean ? finding : within) >= LEAST_TIMES) return true;
  const hasCrept = !isFresh && at - sinceMs - onset > CREEPING.afterMs;
  return times >= (hasCrept ? CREEPING.times : LEAST_TIMES);
}

function goesOn({ findings, suspects }: Look, zone: string, { symptoms }: Episode): boolean {
  const going = [...findings.filter(({ end }) => end === null), ...suspects];
  return going.some((each) => each.zone === zone && symptoms.includes(each.symptom));
}

/** A zone that could not be read, or has fallen silent, has not recovered. */
function wasJudged({ symptoms, coverage }: Look, zone: string, episode: Episode): boolean {
  const unjudged = symptoms.filter(({ state, zones }) => ['thin', 'unread'].includes(state) && zones.includes(zone));
  return coverage.read.includes(zone) && !unjudged.some(({ symptom }) => episode.symptoms.includes(symptom));
}

function began({ zone, onset }: Finding, { watch }: Occasion, { answer }: Result): Omit<News, 'id'> {
  const about = aboutOf(watch.read) ?? zone;
  const title = { en: `Unusual traffic on ${about}`, ko: `${about} 트래픽 이상` };
  return {
    tone: 'trouble',
    answer,
    showsReply: true,
    mentionsOwner: true,
    signal: { kind: 'watch_breached', at: onset, title, about },
  };
}

function ended({ findings }: Look, zone: string, { onset, seenAt }: Episode, { watch }: Occasion): Omit<News, 'id'> {
  const { language, timezone, read } = watch;
  const about = aboutOf(read) ?? zone;
  const end = findings.find((finding) => finding.zone === zone && (finding.end ?? 0) > onset)?.end ?? seenAt;
  const [from, to] = [onset, end].map((time) => formatInstant(iso(time), timezone));
  const headline = {
    en: `${about} is back to normal. It was unusual from ${from} to about ${to} (${timezone}).`,
    ko: `${about} 상태가 평소대로 돌아왔습니다. ${from}부터 ${to}(${timezone}) 무렵까지 이상이 있었습니다.`,
  }[language];
  const title = { en: `Unusual traffic on ${about}`, ko: `${about} 트래픽 이상` };
  return { tone: 'over', answer: { headline }, signal: { kind: 'watch_recovered', at: end, title, about } };
}
