// What leads on from a first look: the buttons under it, and the words to find a runbook by.
import type { Language, Phrase, Window } from '#libs/base';
import { label, periodOf } from '#libs/forms';
import type { Choice, Form } from '#libs/messages';
import type { Examination, SymptomFinding } from '#libs/sources/kit';
import { readableName } from '../../../kit/wording.ts';
import { is } from '../../datasets/declaration.ts';
import { traffic } from '../../datasets/traffic.ts';
import { leadingStatus } from './errors.ts';
import type { symptoms } from './symptoms.ts';
import type { Part } from './words.ts';

const MAX_GROUPINGS = 3;
const MAX_OTHER_ZONES = 2;

interface Lead {
  /** What a form's `show` calls it. */
  part: Part;
  figure: Phrase;
  /** The parts of a traffic form that show the symptom's events. */
  shows: Pick<Form, 'show' | 'where'>;
  /** The groupings to offer, most useful first. */
  by: string[];
  /** The phrases to find a runbook by, most specific first. */
  runbook: string;
}

const REQUESTS = { en: 'request rate', ko: '요청 수' };

const LEADS: Record<keyof typeof symptoms, Lead> = {
  errors: {
    part: 'errors',
    figure: { en: '5xx rate', ko: '5xx 에러율' },
    shows: { where: [is('status', '5xx')] },
    by: ['path', 'status', 'host', 'originIp', 'dataCentre', 'country'],
    runbook: '5xx',
  },
  surge: {
    part: 'requests',
    figure: REQUESTS,
    shows: {},
    by: ['ip', 'path', 'userAgent', 'asn', 'country'],
    runbook: 'traffic surge, traffic spike, 트래픽 급증',
  },
  drop: {
    part: 'requests',
    figure: REQUESTS,
    shows: {},
    by: ['host', 'country', 'path', 'dataCentre'],
    runbook: 'traffic drop, 트래픽 급감',
  },
  latency: {
    part: 'latency',
    figure: { en: 'origin response time', ko: '오리진 응답 시간' },
    shows: { show: ['originTime', 'requests'] },
    by: ['path', 'host', 'originIp', 'dataCentre', 'country'],
    runbook: 'origin latency, slow origin, 오리진 지연',
  },
  cache: {
    part: 'cache',
    figure: { en: 'cache hit ratio', ko: '캐시 적중률' },
    shows: { show: ['requests', 'hitRatio'] },
    by: ['path', 'host', 'contentType', 'country'],
    runbook: 'cache hit ratio, 캐시 적중률',
  },
  blocks: {
    part: 'blocks',
    figure: { en: 'share of blocked requests', ko: '차단 비율' },
    shows: { where: [is('action', 'block')] },
    by: ['ip', 'path', 'asn', 'country', 'userAgent'],
    runbook: 'DDoS, attack, 디도스, 공격',
  },
};

export const leadOf = (symptom: string): Lead => LEADS[symptom as keyof typeof symptoms];

export function runbookWords(finding: SymptomFinding): string {
  const status = leadingStatus(finding);
  const { runbook } = leadOf(finding.symptom);
  return status?.startsWith('52') ? `error ${status}, ${status}, ${runbook}` : runbook;
}

/** The first button's form is also what a follow-up such as "by country" edits. */
export function nextSteps(look: Examination, form: Form, language: Language): Choice[] {
  const [worst] = look.findings;
  const changes = {
    label: { en: 'What changed', ko: '변경 사항' }[language],
    form: { of: 'changes', scope: form.scope, window: form.window },
  };
  if (!worst) return [changes];
  const others = [...new Set([...look.findings, ...look.suspects].map(({ member }) => member))].slice(
    1,
    MAX_OTHER_ZONES + 1,
  );
  return [
    ...groupings(worst, hostsIn(worst.member, form), look.window, language),
    ...others.map((zone) => ({ label: readableName(zone), form: { ...form, scope: [zone] } })),
  ];
}

/** Returns the hosts that the form narrows a zone to, or else the zone. */
export function hostsIn(zone: string, { scope }: Form): string[] {
  const hosts = Array.isArray(scope) ? scope.filter((name) => name.endsWith(`.${zone}`)) : [];
  return hosts.length > 0 ? hosts : [zone];
}

function groupings(finding: SymptomFinding, scope: string[], window: Window, language: Language): Choice[] {
  const { shows, by } = leadOf(finding.symptom);
  const slice = Object.entries(finding.where).map(([field, value]) => is(field, value));
  const where = [...(shows.where ?? []).filter(({ field }) => !(field in finding.where)), ...slice];
  const events: Form = {
    of: traffic.name,
    scope,
    ...shows,
    ...(where.length > 0 && { where }),
    window: periodOf({ from: finding.onset, to: finding.end ?? `${window.to.slice(0, 16)}Z` }),
    // What has gone missing shows only beside the same hours of another day.
    ...(finding.symptom === 'drop' && { compare: '1 day earlier' }),
  };
  // Several hosts are examined as one, so telling them apart comes first. One host needs no dividing.
  const fields = scope.includes(finding.member)
    ? by
    : [...(scope.length > 1 ? ['host'] : []), ...by.filter((field) => field !== 'host')];
  return fields
    .filter((field) => !(field in finding.where))
    .slice(0, MAX_GROUPINGS)
    .map((field) => {
      const name = label(traffic.fields[field] ?? traffic, language);
      return { label: { en: `By ${name}`, ko: `${name}별` }[language], form: { ...events, by: [field] } };
    });
}
