// Lays a review out as one page: the count, what has changed, each check with why it matters, and then every finding.
import { counted, formatInstant, type Language, type Locale, type Phrase } from '#libs/base';
import { label } from '#libs/forms';
import { formatCount, type Answer } from '#libs/messages';
import { capitalize } from '#libs/sources/kit';
import { LABEL, readableName, toTables, type Columns } from '../../../kit/wording.ts';
import type { CheckName } from '../../../review.ts';
import { SEVERITIES, type Severity } from './checks/check.ts';
import { checks } from './checks/index.ts';
import type { Finding, ReviewData } from './findings.ts';
import type { Outcome } from './scan.ts';

/** With more, a page of every check would not fit in one Slack message. */
const NAMED_ZONES = 3;

const SEVERITY: Record<Severity, Phrase> = {
  high: { en: 'High', ko: '높음' },
  medium: { en: 'Medium', ko: '중간' },
  low: { en: 'Low', ko: '낮음' },
};
const NEW = { en: 'New', ko: '신규' };
const GONE = { en: 'Gone', ko: '사라짐' };

const title = (check: CheckName, language: Language): string => capitalize(label(checks[check], language));

export function presentReview(data: ReviewData, outcomes: Outcome[], locale: Locale): Answer {
  const { language } = locale;
  const { findings, accepted, gone, coverage } = data;
  const isOne = coverage.read.length + coverage.failed.length === 1;
  const about: Columns<ReviewData['gone'][number]> = [
    [{ en: 'Check', ko: '점검 항목' }, ({ check }) => title(check, language)],
    ...(isOne ? [] : ([[LABEL.zone, ({ zone }) => readableName(zone)]] satisfies typeof about)),
    [{ en: 'Finding', ko: '내용' }, ({ text }) => text],
  ];
  const severity: Columns<Finding> = [[{ en: 'Severity', ko: '심각도' }, (each) => SEVERITY[each.severity][language]]];
  const changes = [
    ...findings.filter((each) => each.new).map((each) => ({ ...each, change: NEW })),
    ...gone.map((each) => ({ ...each, change: GONE })),
  ];

  return {
    headline: headline(data)[language],
    paragraphs: [
      sinceLast(data, locale),
      summary(data, isOne, language),
      !isOne && fineEverywhere(data, language),
    ].filter((text): text is string => !!text),
    ...(isOne && { facts: fineFacts(outcomes, language) }),
    tables: [
      ...toTables(changes, [[{ en: 'Change', ko: '변화' }, ({ change }) => change[language]], ...about], language, {
        en: 'Since the last review',
        ko: '지난 점검 이후',
      }),
      ...toTables(findings, [...severity, ...about], language, { en: 'Findings', ko: '발견 사항' }),
      ...toTables(accepted, [...about, [{ en: 'Reason', ko: '사유' }, ({ reason }) => reason]], language, {
        en: 'Accepted by the policy',
        ko: '정책에서 허용한 예외',
      }),
    ],
  };
}

function headline({ findings, accepted, checks: tallies, coverage: { read, failed } }: ReviewData): Phrase {
  const [total, whole] = [read.length + failed.length, formatCount(read.length)];
  const only = total === 1 ? readableName([...read, ...failed].join()) : undefined;
  const affected = formatCount(new Set(findings.map(({ zone }) => zone)).size);
  const bySeverity = (say: (severity: Phrase, count: string) => string): string =>
    SEVERITIES.flatMap((severity) => {
      const { length } = findings.filter((finding) => finding.severity === severity);
      return length > 0 ? say(SEVERITY[severity], formatCount(length)) : [];
    }).join(', ');

  const isSkipped = tallies.every(({ skipped }) => skipped.length === total);
  const isPartial = failed.length > 0 || (!!only && tallies.some(({ skipped }) => skipped.length > 0));
  const [en, ko] = [only ?? `${formatCount(total)} zones`, only ?? `존 ${formatCount(total)}개`];
  const sentences: (Phrase | false)[] = [
    isSkipped && {
      en: `${en}: there is nothing at Cloudflare to check.`,
      ko: `${ko}: Cloudflare에서 점검할 수 있는 것이 없습니다.`,
    },
    !isSkipped &&
      findings.length === 0 && {
        en: `No findings in ${isPartial ? 'what could be checked of ' : ''}${en}.`,
        ko: `${ko}: ${isPartial ? '점검할 수 있었던 범위에는 ' : ''}발견 사항이 없습니다.`,
      },
    findings.length > 0 && {
      en: `${counted(findings.length, 'finding')} in ${only ? '' : `${affected} of `}${en}: ${bySeverity((name, count) => `${count} ${name.en.toLowerCase()}`)}.`,
      ko: `${ko}${only ? '' : ` 중 ${affected}개`}에서 ${formatCount(findings.length)}건을 발견했습니다: ${bySeverity((name, count) => `${name.ko} ${count}`)}.`,
    },
    accepted.length > 0 && {
      en: `The policy accepts ${formatCount(accepted.length)}${findings.length > 0 ? ' more' : ''}.`,
      ko: `정책에서 허용한 ${formatCount(accepted.length)}건은 따로 셌습니다.`,
    },
    failed.length > 0 &&
      (only
        ? { en: 'Some checks could not be made.', ko: '일부 항목은 점검하지 못했습니다.' }
        : { en: `Only ${whole} of the zones could be checked in full.`, ko: `끝까지 점검한 존은 ${whole}개뿐입니다.` }),
  ];
  const join = (language: Language): string => sentences.flatMap((each) => (each ? each[language] : [])).join(' ');
  return { en: join('en'), ko: join('ko') };
}

function sinceLast({ since, findings, gone }: ReviewData, { language, timezone }: Locale): string | undefined {
  if (since === null) return undefined;
  const when = formatInstant(since, timezone);
  const [added, unknown] = [true, null].map((state) => findings.filter((each) => each.new === state).length);
  const [fresh, left, unseen] = [added, gone.length, unknown].map((count = 0) => formatCount(count));
  const changes =
    added || gone.length > 0
      ? { en: `${fresh} new, ${left} gone`, ko: `신규 ${fresh}건, 사라진 것 ${left}건입니다` }
      : { en: 'nothing new, and nothing gone', ko: '새로 생기거나 사라진 것이 없습니다' };
  const uncovered = unknown
    ? {
        en: ` That review did not cover ${unseen} of these findings.`,
        ko: ` ${unseen}건은 그때 점검하지 않은 범위에 있습니다.`,
      }
    : { en: '', ko: '' };
  return {
    en: `Since the last review (${when}): ${changes.en}.${uncovered.en}`,
    ko: `지난 점검(${when}) 이후 ${changes.ko}.${uncovered.ko}`,
  }[language];
}

/** One line for each check that found something, in the order of its worst finding. */
function summary({ findings }: ReviewData, isOne: boolean, language: Language): string {
  const lines = [...Map.groupBy(findings, ({ check }) => check)].map(([check, own]) => {
    const { heading, why } = checks[check];
    const [worst = ''] = own.map(({ severity }) => SEVERITY[severity][language]);
    const where = isOne ? '' : ` · ${sayZones(own)[language]}`;
    return `• ${worst} · ${heading?.[language] ?? title(check, language)}${where}\n   ${why[language]}`;
  });
  return lines.join('\n');
}

/** Names the zones with the worst findings, since the table's first rows may all be of other checks. */
function sayZones(findings: Finding[]): Phrase {
  const zones = [...new Set(findings.map(({ zone }) => zone))];
  const names = zones.slice(0, NAMED_ZONES).map(readableName).join(', ');
  if (zones.length <= NAMED_ZONES) return { en: names, ko: names };
  return { en: `${counted(zones.length, 'zone')}: ${names}, …`, ko: `존 ${formatCount(zones.length)}개: ${names} 등` };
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

function fineFacts(outcomes: Outcome[], language: Language): NonNullable<Answer['facts']> {
  return outcomes.flatMap((outcome) =>
    outcome.state === 'read' && outcome.problems.length === 0
      ? { label: `✓ ${title(outcome.check, language)}`, value: outcome.fine[language] }
      : [],
  );
}
