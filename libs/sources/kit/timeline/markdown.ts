// Writes a timeline as Markdown, to paste into a handover or a postmortem.
import { formatWindow, withoutControls, type Locale } from '#libs/base';
import { EVENT_KINDS, type TimelineEvent } from './event.ts';
import { timeOf } from './exact-time.ts';
import type { TimelineReport } from './report.ts';

/** Text of only these characters means nothing in Markdown, unless it begins a line or looks like an address. */
const PLAIN = /^(?:[\p{L}\p{N} ,.;%()'"/=+→≈·–-]|:(?= |\d\d))*$/u;
const ADDRESS = /www\./i;

const HEADINGS = {
  title: { en: 'Timeline', ko: '타임라인' },
  gaps: { en: 'What is missing', ko: '빠진 내용' },
  notes: { en: 'Notes', ko: '참고' },
};

/**
 * Returns the text as it is if that is safe, and otherwise as a code span. Backslashes would not do: many readers make
 * links, mentions and emoji of escaped text too.
 */
export function asText(given: string): string {
  const text = withoutControls(given).replaceAll(/\s+/g, ' ').trim();
  if (PLAIN.test(text) && !ADDRESS.test(text)) return text;
  const longestRun = Math.max(0, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const [fence, pad] = ['`'.repeat(longestRun + 1), longestRun > 0 ? ' ' : ''];
  return `${fence}${pad}${text}${pad}${fence}`;
}

export function toMarkdown(report: TimelineReport, summary: string, notes: string[], locale: Locale): string {
  const { language, timezone } = locale;
  const { place, window, events, gaps } = report;
  const days = Map.groupBy(events, (event) => timeOf(event, timezone).slice(0, 10));
  const section = (heading: string, items: string[]): string[] =>
    items.length > 0 ? [`## ${heading}`, items.map((item) => `- ${item}`).join('\n')] : [];
  const parts = [
    `# ${HEADINGS.title[language]}: ${asText(place[language])}`,
    formatWindow(window, timezone),
    summary,
    ...[...days].flatMap(([day, own]) =>
      section(
        day,
        own.map((event) => lineOf(event, locale)),
      ),
    ),
    ...section(
      HEADINGS.gaps[language],
      gaps.map((gap) => asText(gap[language])),
    ),
    ...section(HEADINGS.notes[language], notes.map(asText)),
  ];
  return `${parts.join('\n\n')}\n`;
}

function lineOf(event: TimelineEvent, { language, timezone }: Locale): string {
  const { kind, about, says, who } = event;
  const by = who && `${{ en: 'by', ko: '수행자' }[language]} ${asText(who)}`;
  const pieces = [about && asText(about), ...says.map(asText), by].filter(Boolean);
  return `**${timeOf(event, timezone).slice(11)}** ${EVENT_KINDS[kind][language]}: ${pieces.join(' · ')}`;
}
