// Turns the outcomes of the checks into findings, worst first, and sets apart those that the policy accepts.
import type { Language } from '#libs/base';
import type { Inventory } from '#libs/forms';
import { CHECK_NAMES, type Acceptance, type CheckName } from '../../../review.ts';
import { SEVERITIES, type Severity } from './checks/check.ts';
import type { History } from './history.ts';
import type { Outcome } from './scan.ts';

export interface Finding {
  severity: Severity;
  check: CheckName;
  zone: string;
  /** The same in every review for as long as the problem lasts, while `text` may change. */
  key: string;
  /** Other zones, without which the problem cannot be seen. */
  via?: string[];
  /** The records' names or the certificate's hosts. Empty if the finding is about the whole zone. */
  names: string[];
  text: string;
  /** Null if the last review did not look there, or there was none. */
  new: boolean | null;
}

export interface ReviewData {
  findings: Finding[];
  accepted: (Finding & { reason: string })[];
  /** When the review that this one is compared with was made. */
  since: string | null;
  gone: Pick<Finding, 'check' | 'zone' | 'text'>[];
  /** For each check, the zones in which it found nothing, had nothing to check at Cloudflare, or could not be read. */
  checks: { check: CheckName; fine: number; skipped: string[]; unread: string[] }[];
  /** A zone has `failed` if any of its checks could not be read. */
  coverage: { read: string[]; failed: string[] };
}

export function reviewData(
  outcomes: Outcome[],
  history: History,
  accepted: Acceptance[],
  language: Language,
): ReviewData {
  const data: ReviewData = {
    findings: [],
    accepted: [],
    since: history.since ?? null,
    gone: history.gone.map(({ text, ...rest }) => ({ ...rest, text: text[language] })).sort(byCheckAndZone),
    checks: [...Map.groupBy(outcomes, ({ check }) => check)].map(([check, own]) => ({
      check,
      fine: own.filter(({ state, problems }) => state === 'read' && problems.length === 0).length,
      skipped: zonesOf(own.filter(({ state }) => state === 'skipped')),
      unread: zonesOf(own.filter(isMissing)),
    })),
    coverage: coverageOf(outcomes),
  };
  for (const outcome of outcomes) {
    const rules = accepted.filter((rule) => isAbout(rule, outcome));
    for (const problem of outcome.problems) {
      const { severity, key, via, names = [] } = problem;
      const { check, site } = outcome;
      const isNew = history.isNew.get(problem) ?? null;
      const finding = {
        severity,
        check,
        zone: site.domain,
        key,
        ...(via && { via }),
        names,
        text: problem[language],
        new: isNew,
      };
      const rule = rules.find(({ name }) => name === undefined || names.includes(name));
      if (rule) data.accepted.push({ ...finding, reason: rule.reason });
      else data.findings.push(finding);
    }
  }
  for (const findings of [data.findings, data.accepted]) findings.sort(worstFirst);
  return data;
}

/** A finding that the policy accepts is no news, and so is left out. */
export function reviewInventory(data: unknown): Inventory {
  const { findings, checks } = data as ReviewData;
  return {
    things: findings.map(({ check, zone, key, via = [], severity, text }) => ({
      key: `${check} ${zone} ${key}`,
      parts: [zone, ...via].map((each) => `${check} ${each}`),
      values: { severity },
      name: `${zone}: ${text}`,
    })),
    unread: checks.flatMap(({ check, unread }) => unread.map((zone) => `${check} ${zone}`)),
  };
}

/** The entries of the policy that accept nothing, though all that they are about was read. A name may be misspelt. */
export function idleAcceptances(outcomes: Outcome[], accepted: Acceptance[]): Acceptance[] {
  const byCheck = Map.groupBy(outcomes, ({ check }) => check);
  return accepted.filter((rule) => {
    const about = byCheck.get(rule.check)?.filter((outcome) => isAbout(rule, outcome));
    const matches = ({ problems }: Outcome): boolean =>
      problems.some(({ names }) => rule.name === undefined || names?.includes(rule.name));
    return about && !about.some((outcome) => isMissing(outcome) || matches(outcome));
  });
}

function isAbout({ check, zone }: Acceptance, outcome: Outcome): boolean {
  return check === outcome.check && (zone === undefined || zone === outcome.site.zone.name);
}

export function isMissing({ state }: Outcome): boolean {
  return state === 'unread' || state === 'unreached';
}

export function zonesOf(outcomes: Outcome[]): string[] {
  return [...new Set(outcomes.map(({ site }) => site.domain))].sort();
}

function coverageOf(outcomes: Outcome[]): ReviewData['coverage'] {
  const failed = new Set(zonesOf(outcomes.filter(isMissing)));
  return { read: zonesOf(outcomes).filter((zone) => !failed.has(zone)), failed: [...failed] };
}

function worstFirst(a: Finding, b: Finding): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity) || byCheckAndZone(a, b);
}

function byCheckAndZone(a: ReviewData['gone'][number], b: ReviewData['gone'][number]): number {
  return (
    CHECK_NAMES.indexOf(a.check) - CHECK_NAMES.indexOf(b.check) ||
    a.zone.localeCompare(b.zone) ||
    a.text.localeCompare(b.text)
  );
}
