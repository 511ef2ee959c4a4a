// The review: one page of what is wrong in the zones' set-up. Each check is declared in checks/. scan.ts runs them,
// history.ts compares them with the last review, and findings.ts, gaps.ts and present.ts make the answer.
import type { Language } from '#libs/base';
import { label } from '#libs/forms';
import type { Choice, Form } from '#libs/messages';
import { capitalize, defineReport } from '#libs/sources/kit';
import type { CloudflareApi } from '../../../api.ts';
import { CHECK_NAMES, type CheckName } from '../../../review.ts';
import { fetchSites } from '../../resources/site.ts';
import { checks } from './checks/index.ts';
import { idleAcceptances, reviewData, reviewInventory, type ReviewData } from './findings.ts';
import { fixOffers } from './fixes.ts';
import { noteBlindSpots, noteGaps, noteIdle } from './gaps.ts';
import { compareAndRemember } from './history.ts';
import { presentReview } from './present.ts';
import { runChecks } from './scan.ts';
import { FILLER, MAIL_CHECKS, NAMES, UNANSWERED, WORDS } from './words.ts';

const MAX_CHOICES = 5;

export const review = defineReport<CloudflareApi>({
  name: 'review',
  ...WORDS,
  topics: ['zone', 'ssl', 'dns'],
  scope: 'zone',
  fields: {
    zone: { en: 'zone, domain, site', ko: '존, 도메인, 사이트' },
    ...Object.fromEntries(Object.entries(checks).map(([name, { en, ko }]) => [name, { en, ko }])),
  },
  names: NAMES,
  filler: FILLER,
  unanswered: UNANSWERED,
  inventory: reviewInventory,
  examples: [
    { en: 'fleet review', ko: '전체 존 점검' },
    { en: 'security review of example.com', ko: 'example.com 보안 점검' },
    { en: 'mail check example.com', ko: 'example.com 메일 점검' },
    { en: 'find dangling CNAMEs', ko: '끊어진 CNAME 찾아줘' },
    { en: 'is our origin IP leaking anywhere in DNS?', ko: '오리진 IP 노출된 곳 있어?' },
  ],

  async read(api, given) {
    const { run, reviews } = api;
    const asked = CHECK_NAMES.filter((name) => given.show?.includes(name));
    const names = asked.length > 0 ? asked : CHECK_NAMES.filter((name) => !checks[name].onlyByName);
    const { things: sites, scope = 'all' } = await fetchSites(api, { ...given, show: names }, partsNeeded(names));
    const isEveryZone = !Array.isArray(given.scope);
    const outcomes = await runChecks(api, sites, names, { isEveryZone });
    const [failure] = outcomes.filter((outcome) => outcome.state === 'unread');
    if (failure && outcomes.every((outcome) => outcome.state !== 'read' && outcome.problems.length === 0))
      throw failure.error;

    const history = await compareAndRemember(api, outcomes, isEveryZone && asked.length === 0);
    const data = reviewData(outcomes, history, reviews.accepted, run.language);
    noteGaps(run, outcomes);
    if (isEveryZone) noteIdle(run, idleAcceptances(outcomes, reviews.accepted));
    if (asked.length > 0) noteBlindSpots(run, outcomes);

    const form = { ...given, scope };
    const choices = sites.length > 1 && names.length > 1 ? oneCheckEach(data, form, run.language) : [];
    const offers = fixOffers(data.findings, run.language);
    return { data, answer: presentReview(data, outcomes, run), form, choices, offers };
  },
});

/** Only a mail check is about a host. Beside other checks, it shares their call for the zone's records. */
function partsNeeded(names: CheckName[]): Parameters<typeof fetchSites>[2] {
  if (names.every((name) => MAIL_CHECKS.includes(name))) return checks;
  return { ...checks, ...Object.fromEntries(MAIL_CHECKS.map((name) => [name, { needs: 'records' }])) };
}

/** Buttons that show the zones of the worst checks, one check at a time. */
function oneCheckEach({ findings }: ReviewData, { of, scope }: Form, language: Language): Choice[] {
  return [...new Set(findings.map(({ check }) => check))]
    .slice(0, MAX_CHOICES)
    .map((name) => ({ label: capitalize(label(checks[name], language)), form: { of, scope, show: [name] } }));
}
