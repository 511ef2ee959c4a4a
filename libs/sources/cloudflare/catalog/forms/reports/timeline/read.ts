// Gathers the events of a timeline. A part that cannot be read is named, and the other parts are still shown.
import { counted, OpsError, type Phrase } from '#libs/base';
import { resolvePeriod, USUAL_WINDOW } from '#libs/forms';
import { formatCount, type Choice, type Form, type Signal } from '#libs/messages';
import {
  eventOfSignal,
  eventsOfChanges,
  eventsOfLook,
  oldestFirst,
  presentTimeline,
  type Examination,
  type Others,
  type RecipeResult,
  type Run,
  type TimelineEvent,
} from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { listed, readableName } from '../../../kit/wording.ts';
import { parseHost } from '../../../names.ts';
import { traffic } from '../../datasets/traffic.ts';
import { resolveFormScope, type FormScope } from '../../scope.ts';
import { hostsIn, leadOf } from '../first-look/next-steps.ts';
import { toData } from '../first-look/read.ts';
import { examineTraffic, gapsOf, remarksOn } from './traffic.ts';

const MAX_EVENTS = 2_000;
const MAX_LOOKS_OFFERED = 3;

const EVERYWHERE = { en: 'All zones', ko: '전체 존' };
const TOO_MANY = {
  en: `Only the first ${formatCount(MAX_EVENTS)} events are listed. Ask for a shorter period, or for one zone.`,
  ko: `처음 ${formatCount(MAX_EVENTS)}건만 표시했습니다. 기간을 줄이거나 존을 지정해 주세요.`,
};

export async function readTimelineReport(
  given: CloudflareApi,
  asked: Form,
  others: Others,
): Promise<RecipeResult & { form: Form }> {
  // The Markdown is read apart from the answer, so it has to say for itself what is missing.
  const gaps = new Map<string, Phrase>();
  const incomplete = (text: Phrase): void => {
    gaps.set(text.en, text);
    given.run.incomplete(text);
  };
  const run: Run = { ...given.run, incomplete };
  const api = { ...given, run };

  const { zones, scope } = await locate(api, asked);
  const form = { ...asked, scope, window: asked.window ?? USUAL_WINDOW };
  const window = resolvePeriod(form.window, run);
  run.window(window);
  const [look, changes, own] = await Promise.all([
    examineTraffic(api, form),
    others.changes({ window, zones }),
    others.records(window),
  ]);
  for (const gap of [...changes.unread, ...own.unread, ...gapsOf(look)]) incomplete(gap);

  const wording = {
    dataset: traffic,
    figureOf: (symptom: string) => leadOf(symptom).figure,
    placeOf: (zone: string) => hostsIn(zone, form).map(readableName).join(' + '),
  };
  const seen = look ? eventsOfLook(look, wording, run) : { events: [], remarks: [] };
  const mitigations = own.mitigations.filter(({ zone }) => zones?.some(({ name }) => name === zone) ?? true);
  const signals = own.signals.filter((signal) => mayConcern(signal, zones));
  const all = oldestFirst([
    ...seen.events,
    ...eventsOfChanges(changes.entries, mitigations, run),
    ...signals.map((signal) => eventOfSignal(signal, run)),
  ]);
  if (all.length > MAX_EVENTS) incomplete(TOO_MANY);

  const events = all.slice(0, MAX_EVENTS);
  const place = Array.isArray(scope) ? listed(scope) : EVERYWHERE;
  const remarks = [...seen.remarks, ...remarksOn(look, scope), ...elsewhere(own.signals.length - signals.length)];
  const answer = presentTimeline({ place, window, events, gaps: [...gaps.values()], remarks }, run);
  const { verdict, findings } = look ? toData(look, changes) : { verdict: 'unknown', findings: [] };
  return {
    form,
    answer,
    data: { window, events: events.map(eventData), verdict, findings, markdown: answer.file.content },
    choices: nextSteps(look, form, run),
  };
}

type Zones = { name: string; hosts: string[] }[] | undefined;

/** With no zone named, a timeline is of them all, whatever the default zone. */
async function locate(api: CloudflareApi, form: Form): Promise<{ zones: Zones; scope: FormScope['scope'] }> {
  const { scope } = form;
  if (!Array.isArray(scope)) return { zones: undefined, scope: 'all' };
  try {
    return await resolveFormScope(api, form);
  } catch (error) {
    if (!(error instanceof OpsError) || error.failure !== 'failed' || api.run.signal.aborted) throw error;
    // Alerts matter most when Cloudflare is down. Each part that needs it says for itself that it failed.
    return { zones: scope.map((name) => ({ name: parseHost(name), hosts: [] })), scope };
  }
}

/** A signal that names no zone or host may be about any of them. */
function mayConcern({ about }: Signal, zones: Zones): boolean {
  if (about === undefined || zones === undefined) return true;
  const named = about.toLowerCase().replace(/\.$/, '');
  return zones.some(({ name, hosts }) => {
    const isNamed = (host: string): boolean => named === host || named === readableName(host);
    const isInZone = [name, readableName(name)].some((zone) => named.endsWith(`.${zone}`));
    return isNamed(name) || (hosts.length > 0 ? hosts.some(isNamed) : isInZone);
  });
}

/** The zone may only have carried over from an earlier question, and the night must not then seem quiet. */
function elsewhere(count: number): Phrase[] {
  const remark = {
    en: `Left out: ${counted(count, 'event')} of alerts and watches about other zones or hosts. Ask for all zones to see everything.`,
    ko: `다른 존이나 호스트의 알림·감시 기록 ${formatCount(count)}건은 뺐습니다. 전체 존으로 물어보시면 모두 볼 수 있습니다.`,
  };
  return count > 0 ? [remark] : [];
}

function eventData({ says, isEstimate, ...event }: TimelineEvent): object {
  return { ...event, estimated: isEstimate === true, text: says.join(' · ') };
}

function nextSteps(look: Examination | null, form: Form, { language }: Run): Choice[] {
  const zones = [...new Set([...(look?.findings ?? []), ...(look?.suspects ?? [])].map(({ member }) => member))];
  return zones.slice(0, MAX_LOOKS_OFFERED).map((zone) => ({
    label: { en: `First look at ${readableName(zone)}`, ko: `${readableName(zone)} 이상 점검` }[language],
    form: { of: 'firstLook', scope: hostsIn(zone, form), window: form.window },
  }));
}
