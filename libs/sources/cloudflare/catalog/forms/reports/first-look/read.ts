// Makes a first look: it examines the traffic, and for a finding asks every source what changed before it.
import type { Form } from '#libs/messages';
import {
  isJudged,
  isoFromMillis,
  LOOK_BACK_HOURS,
  nearestFirst,
  presentFirstLook,
  type Examination,
  type Others,
  type RecipeResult,
  type Timeline,
} from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { listed, readableName, subjectName } from '../../../kit/wording.ts';
import { parseHost } from '../../../names.ts';
import { traffic } from '../../datasets/traffic.ts';
import { explainErrors, warnOfHighErrors } from './errors.ts';
import { examine, RECENT } from './examine.ts';
import { hostsIn, leadOf, nextSteps, runbookWords } from './next-steps.ts';
import { mitigationOffers } from './offers.ts';

const MAX_NAMED = 3;
/** An end is found only to within a few minutes. */
const AFTER_END_MS = 5 * 60_000;

export async function readFirstLook(
  api: CloudflareApi,
  asked: Form,
  others: Others,
): Promise<RecipeResult & { form: Form }> {
  const { run } = api;
  const { scope, zones, coverage, ...examined } = await examine(api, asked);
  const look = asAsked(examined, asked);
  const form = { ...asked, scope, window: asked.window ?? RECENT };
  const [worst] = look.findings;
  const [timeline, runbook] = await Promise.all([
    changesAround(look, form, others),
    // Errors whose status could not be read might be given the runbook of another kind.
    worst && (worst.symptom !== 'errors' || worst.split.length > 0) ? others.runbook(runbookWords(worst)) : undefined,
  ]);
  if (runbook?.url) run.link({ label: runbook.title, url: runbook.url });
  for (const { reason } of look.unsearched) run.notice(reason);
  for (const { state, reason } of look.states) if (state === 'unread' && reason) run.incomplete(reason);

  const place =
    Array.isArray(scope) && scope.length <= MAX_NAMED
      ? listed(scope)
      : subjectName({ zones: coverage.read, failed: coverage.failed, host: null });
  const wording = {
    dataset: traffic,
    figureOf: (symptom: string) => leadOf(symptom).figure,
    placeOf: (zone: string) => hostsIn(zone, form).map(readableName).join(' + '),
    list: (zones: string[]) => listed(zones.flatMap((zone) => hostsIn(zone, form)).map(readableName)),
    explain: explainErrors,
    cautions: warnOfHighErrors,
  };
  return {
    form,
    data: { ...toData(look, timeline), coverage, ...(runbook && { runbook }) },
    answer: presentFirstLook({ ...look, place, timeline, runbook }, wording, run),
    choices: nextSteps(look, form, run.language),
    offers: mitigationOffers(look, zones, run.language),
  };
}

/** The symptoms that were asked about lead the answer, and all is not normal if none of them could be judged. */
function asAsked(look: Examination, { show = [] }: Form): Examination & { asked: string[] } {
  const asked = look.symptoms.map(({ symptom }) => symptom).filter((name) => show.includes(leadOf(name).part));
  const isAsked = ({ symptom }: { symptom: string }): boolean => asked.includes(symptom);
  const isOpen = look.verdict === 'normal' && asked.length > 0 && !look.states.filter(isAsked).some(isJudged);
  const findings = look.findings.toSorted((a, b) => Number(isAsked(b)) - Number(isAsked(a)));
  return { ...look, asked, findings, verdict: isOpen ? 'unknown' : look.verdict };
}

/** With nothing found there is no onset to lay changes beside, and so no call is spent on them. */
async function changesAround({ findings, window }: Examination, form: Form, others: Others): Promise<Timeline> {
  const [worst] = findings;
  if (!worst) return { entries: [], unread: [] };
  const earliest = Math.min(...findings.map(({ onset }) => Date.parse(onset)));
  const zones = [...new Set(findings.map(({ member }) => member))].map((name) => ({
    name,
    hosts: hostsIn(name, form)
      .map(parseHost)
      .filter((host) => host !== name),
  }));
  const from = isoFromMillis(earliest - LOOK_BACK_HOURS * 3_600_000);
  // A symptom can end after the window, and what ended it is worth seeing too.
  const ends = findings.flatMap(({ end }) => (end === null ? [] : Date.parse(end) + AFTER_END_MS));
  const latest = Math.max(Date.parse(window.to), ...ends);
  const { entries, unread } = await others.changes({ zones, window: { from, to: isoFromMillis(latest) } });
  return { entries: nearestFirst(entries, worst.onset), unread };
}

/** The charts' points are left out, so that the data stays small enough for a model to be shown. */
export function toData(
  { verdict, window, findings, symptoms, suspects }: Examination,
  { entries }: Timeline,
): Record<string, unknown> {
  return {
    verdict,
    findings: findings.map(({ points: _points, member, beganEarlier, ...finding }) => ({
      ...finding,
      zone: member,
      began_earlier: beganEarlier,
    })),
    changes: entries.map(({ summary, difference, ...entry }) => ({
      ...entry,
      summary: summary.en,
      difference: difference?.en ?? null,
    })),
    symptoms: symptoms.map(({ members, reason, ...state }) => ({
      ...state,
      zones: members,
      ...(reason && { reason: reason.en }),
    })),
    suspects: suspects.map(({ member, symptom }) => ({ zone: member, symptom })),
    window,
  };
}
