import { z } from 'zod';
import { counted, formatInstant, formatWindow, Window, type Locale } from '#libs/base';

export const SourceCall = z.object({
  source: z.string(),
  instance: z.string(),
  /** Describes the call in one line, such as `GET /zones?page=2`. */
  summary: z.string(),
  /** `reused` stands for reads that a snapshot answered, so that no call was made. */
  outcome: z.enum(['ok', 'refused', 'failed', 'planned', 'reused']),
  ms: z.number(),
  /** What the call takes of each quota. It is recorded only for a watch. */
  cost: z.record(z.string(), z.number()).optional(),
});
export type SourceCall = z.infer<typeof SourceCall>;

export const Link = z.object({ label: z.string(), url: z.url({ protocol: /^https?$/ }) });
export type Link = z.infer<typeof Link>;

/** The record that opsgate keeps of a request's calls and costs. A program can neither add to it nor hide it. */
export const Evidence = z.object({
  asOf: z.string(),
  /** False when any part of the work failed or was cut short. `notices` says which part. */
  complete: z.boolean(),
  calls: z.array(SourceCall),
  windows: z.array(Window),
  links: z.array(Link).optional(),
  /** Lines that say what the answer is based on: the sources, the request id and the SQL. */
  basis: z.array(z.string()).optional(),
  /** The asker's `personalSources` that the answer used, even if only through a cache or a model's prompt. */
  personalSources: z.array(z.string()).optional(),
  modelCalls: z.number(),
  tokens: z.number(),
  notices: z.array(z.string()),
});
export type Evidence = z.infer<typeof Evidence>;

const MAX_WINDOWS_SHOWN = 4;
const MAX_LINKS = 6;

export function emptyEvidence(asOf: string): Evidence {
  return { asOf, complete: true, calls: [], windows: [], modelCalls: 0, tokens: 0, notices: [] };
}

export function windowLines({ windows }: Evidence, { language, timezone }: Locale): string[] {
  const label = { en: 'Window', ko: '조회 구간' }[language];
  if (windows.length <= MAX_WINDOWS_SHOWN)
    return windows.map((window) => `${label}: ${formatWindow(window, timezone)}`);

  const instants = windows.flatMap(({ from, to }) => [from, to]).sort();
  const span = formatWindow({ from: instants[0] ?? '', to: instants.at(-1) ?? '' }, timezone);
  return [{ en: `${windows.length} windows within ${span}`, ko: `조회 구간 ${windows.length}개: ${span}` }[language]];
}

/** Sums up the evidence in one line. `basis` names how the answer was made, such as "recipe dns.list". */
export function evidenceLine(evidence: Evidence, basis: string, { language, timezone }: Locale): string {
  const { modelCalls, tokens } = evidence;
  // A call that the gate refused or only planned never reached the source.
  const calls = evidence.calls.filter(({ outcome }) => outcome === 'ok' || outcome === 'failed');
  const asOf = `${formatInstant(evidence.asOf, timezone)} (${timezone})`;
  const parts = {
    en: [
      counted(calls.length, 'API call'),
      modelCalls === 0 ? 'no model' : `${counted(modelCalls, 'model call')}, ${counted(tokens, 'token')}`,
      `as of ${asOf}`,
    ],
    ko: [
      `API 호출 ${calls.length}회`,
      modelCalls === 0 ? '모델 미사용' : `모델 호출 ${modelCalls}회, ${tokens.toLocaleString('en')} 토큰`,
      `${asOf} 기준`,
    ],
  };
  return [basis, ...parts[language]].join(' · ');
}

/** Merges the evidence of several runs. `asOf` and the model's usage are taken from `first`. */
export function combineEvidence(first: Evidence, ...rest: Evidence[]): Evidence {
  const all = [first, ...rest];
  const windows = all.flatMap((evidence) => evidence.windows);
  const links = all.flatMap((evidence) => evidence.links ?? []);
  const personalSources = [...new Set(all.flatMap((evidence) => evidence.personalSources ?? []))];
  return {
    ...first,
    ...(personalSources.length > 0 && { personalSources }),
    complete: all.every(({ complete }) => complete),
    calls: all.flatMap(({ calls }) => calls),
    windows: [...new Map(windows.map((window) => [window.from + window.to, window])).values()],
    links:
      links.length > 0 ? [...new Map(links.map((link) => [link.url, link])).values()].slice(0, MAX_LINKS) : undefined,
    notices: [...new Set(all.flatMap(({ notices }) => notices))],
  };
}
