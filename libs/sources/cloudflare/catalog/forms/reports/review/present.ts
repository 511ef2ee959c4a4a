// Lays a review out as one page: the count, what has changed, each check with why it matters, and then every finding.
import { counted, formatInstant, type Language, type Locale, type Phrase } from '#libs/base';
import { label } from '#libs/forms';
import { formatCount, type Answer, type Table } from '#libs/messages';
import { capitalize } from '#libs/sources/kit';
import { LABEL, readableName, toTables, type Columns } from '../../../kit/wording.ts';
import type { CheckName } from '../../../review.ts';
import { checks } from './checks/index.ts';
import type { Finding, ReviewData } from './findings.ts';
import { headline, SEVERITY } from './headline.ts';
import type { Outcome } from './scan.ts';

/** With more, a page of every check would not fit in one Slack message. */
const NAMED_ZONES = 3;

const CHECK = { en: 'Check', ko: '점검 항목' };
const NEW = { en: 'New', ko: '신규' };
const GONE = { en: 'Gone', ko: '사라짐' };
const UNREAD = { en: 'Could not be checked', ko: '점검 실패' };
const RESULT: Record<Outcome['state'], Phrase> = {
  read: { en: 'Fine', ko: '이상 없음' },
  skipped: { en: 'Not checked', ko: '점검 제외' },
  unread: UNREAD,
  unreached: UNREAD,
};

const title = (check: CheckName, language: Language): string => capitalize(label(checks[check], language));

export function presentReview(data: ReviewData, outcomes: Outcome[], locale: Locale): Answer {
  const { language } = locale;
  const { findings, gone, coverage } = data;
  const isOne = coverage.read.length + coverage.failed.length === 1;
  const about: Columns<ReviewData['gone'][number]> = [
    [CHECK, ({ check }) => title(check, language)],
    ...(isOne ? [] : ([[LABEL.zone, ({ zone }) => readableName(zone)]] satisfies typeof about)),
    [{ en: 'Finding', ko: '내용' }, ({ text }) => text],
  ];
  const severity: Columns<Finding> = [[{ en: 'Severity', ko: '심각도' }, (each) => SEVERITY[each.severity][language]]];
  const changes = [
    ...findings.filter((each) => each.new).map((each) => ({ ...each, change: NEW })),
    ...gone.map((each) => ({ ...each, change: GONE })),
  ];

  const tables = [
    ...toTables(changes, [[{ en: 'Change', ko: '변화' }, ({ change }) => change[language]], ...about], language, {
      en: 'Since the last review',
      ko: '지난 점검 이후',
    }),
    ...toTables(findings, [...severity, ...about], language, { en: 'Findings', ko: '발견 사항' }),
    ...acceptedTable(data, language),
  ];

  return {
    headline: headline(data)[language],
    paragraphs: [
      sinceLast(data, isOne, locale),
      summary(data, isOne, language),
      !isOne && fineEverywhere(data, language),
    ].filter((text): text is string => !!text),
    ...(isOne && { facts: fineFacts(outcomes, language) }),
    tables,
    ...((isOne || tables.length === 0) && { exported: [...tables, ...otherChecks(outcomes, language)] }),
  };
}

function sinceLast(
  { since, findings, gone }: ReviewData,
  isOne: boolean,
  { language, timezone }: Locale,
): string | undefined {
  if (since === null) return undefined;
  const when = formatInstant(since, timezone);
  const [added, unknown] = [true, null].map((state) => findings.filter((each) => each.new === state).length);
  const [fresh, left, unseen] = [added, gone.length, unknown].map((count = 0) => formatCount(count));
  const changes =
    added || gone.length > 0
      ? { en: `${fresh} new, ${left} gone`, ko: `신규 ${fresh}건, 사라진 것 ${left}건입니다` }
      : { en: 'nothing new, and nothing gone', ko: '새로 생기거나 사라진 것이 없습니다' };
  if (!unknown)
    return { en: `Since the last review (${when}): ${changes.en}.`, ko: `지난 점검(${when}) 이후 ${changes.ko}.` }[
      language
    ];
  // "Nothing new" must not come first, above findings that nobody has seen before.
  const part = isOne ? { en: 'checks', ko: '항목' } : { en: 'checks and zones', ko: '항목과 존' };
  return {
    en: `The last review (${when}) covered only some of these ${part.en}, so ${counted(unknown, 'finding')} may be new or old. In what it covered: ${changes.en}.`,
    ko: `지난 점검(${when})은 일부 ${part.ko}만 다뤄서 ${unseen}건은 새로 생긴 것인지 알 수 없습니다. 그때 점검한 범위에서는 ${changes.ko}.`,
  }[language];
}

/** One line for each check that found something, in the order of its worst finding. */
function summary({ findings }: ReviewData, isOne: boolean, language: Language): string {
  const lines = [...Map.groupBy(findings, ({ check }) => check)].map(([check, own]) => {
    const { heading, why } = checks[check];
    const [worst = ''] = own.map(({ severity }) => SEVERITY[severity][language]);
    const where = isOne ? '' : ` · ${sayWorstZones(own)[language]}`;
    return `• ${worst} · ${heading?.[language] ?? title(check, language)}${where}\n   ${why[language]}`;
  });
  return lines.join('\n');
}

/** Names zones with the worst findings, since the table's first rows may all be of other checks. */
function sayWorstZones(findings: Finding[]): Phrase {
  const worst = zonesIn(findings.filter(({ severity }) => severity === findings[0]?.severity));
  const { en, ko } = sayZones(worst);
  const others = zonesIn(findings).length - worst.length;
  if (others === 0) return { en, ko };
  return {
    en: `${en} (less severe in ${formatCount(others)} more)`,
    ko: `${ko} (덜 심각한 존 ${formatCount(others)}개 더 있음)`,
  };
}

function zonesIn(findings: Finding[]): string[] {
  return [...new Set(findings.map(({ zone }) => zone))];
}

function sayZones(zones: string[]): Phrase {
  const names = zones.slice(0, NAMED_ZONES).map(readableName).join(', ');
  if (zones.length <= NAMED_ZONES) return { en: names, ko: names };
  return { en: `${counted(zones.length, 'zone')}: ${names}, …`, ko: `존 ${formatCount(zones.length)}개: ${names} 등` };
}

/** One row for each reason, since one entry of the policy can accept hundreds of findings. */
function acceptedTable({ accepted }: ReviewData, language: Language): Table[] {
  const groups = [...Map.groupBy(accepted, ({ check, reason }) => `${check} ${reason}`).values()];
  const columns: Columns<ReviewData['accepted']> = [
    [CHECK, ([first]) => first && title(first.check, language)],
    [LABEL.zone, (own) => sayZones(zonesIn(own))[language]],
    [{ en: 'Findings', ko: '건수' }, ({ length }) => length, 'count'],
    [{ en: 'Reason', ko: '사유' }, ([first]) => first?.reason],
  ];
  return toTables(groups, columns, language, { en: 'Accepted by the policy', ko: '정책에서 허용한 예외' });
}

function fineEverywhere({ checks: tallies, findings, accepted }: ReviewData, language: Language): string | undefined {
  const found = new Set([...findings, ...accepted].map(({ check }) => check));
  const fine = tallies.filter(
    ({ check, fine: count, unread }) => count > 0 && unread.length === 0 && !found.has(check),
  );
  if (fine.length === 0 || fine.length === tallies.length) return undefined;
  const names = fine.map(({ check }) => label(checks[check], language)).join(', ');
  return { en: `Nothing found: ${names}.`, ko: `이상 없음: ${names}` }[language];
}

/** The checks that have no row among the findings. */
function otherChecks(outcomes: Outcome[], language: Language): Table[] {
  const detail = (outcome: Outcome): Phrase | undefined => {
    if (outcome.state === 'unreached') return undefined;
    return outcome.state === 'read' ? outcome.fine : outcome.error.phrase;
  };
  const columns: Columns<Outcome> = [
    [CHECK, ({ check }) => title(check, language)],
    [LABEL.zone, ({ site }) => readableName(site.domain)],
    [{ en: 'Result', ko: '결과' }, ({ state }) => RESULT[state][language]],
    [{ en: 'Detail', ko: '내용' }, (outcome) => detail(outcome)?.[language]],
  ];
  const rows = outcomes.filter(({ problems }) => problems.length === 0);
  return toTables(rows, columns, language, { en: 'Checks without a finding', ko: '발견 사항이 없는 항목' });
}

function fineFacts(outcomes: Outcome[], language: Language): NonNullable<Answer['facts']> {
  return outcomes.flatMap((outcome) =>
    outcome.state === 'read' && outcome.problems.length === 0
      ? { label: `✓ ${title(outcome.check, language)}`, value: outcome.fine[language] }
      : [],
  );
}
