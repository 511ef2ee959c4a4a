import stringWidth from 'string-width';
import { commandName, type Locale, withoutControls } from '#libs/base';
import {
  bodyLines,
  cardFacts,
  cardHeadline,
  groupedBody,
  isLarge,
  isEnding,
  nextActions,
  wholeBody,
} from '#libs/changes';
import {
  fitPlot,
  footerLines,
  formatCell,
  missingTable,
  peakOf,
  toPlots,
  type Card,
  type Plot,
  type Reply,
  type Table,
} from '#libs/messages';

const MAX_ROWS = 50;
/** A longer cell is shown whole but does not widen its column. */
const MAX_COLUMN_WIDTH = 60;
const SPARKLINE_WIDTH = 60;
const SPARKS = '▁▂▃▄▅▆▇█';

export function plainText(reply: Reply): string {
  const { answer, evidence, request } = reply;
  const { reading, headline, paragraphs = [], facts = [], tables = [] } = answer;
  const plots = toPlots(answer);
  const listed = toPlots({ series: answer.series?.filter(({ isIllustration }) => !isIllustration) });
  const figures = [...tables, ...listed.flatMap((plot) => missingTable(plot, answer, request.language))];
  const sections = [
    reading ? `${reading}\n${headline}` : headline,
    ...cardSections(reply),
    noticeLines(reply),
    ...paragraphs,
    ...(answer.code ?? []),
    textTable(facts.map(({ label, value }) => [label, value])),
    ...plots.map((plot) => sparklines(plot, request)),
    ...figures.map((table) => tableText(table, request)),
    offerLines(reply),
    [
      ...evidence.notices.map((notice) => `! ${notice}`),
      ...(evidence.links ?? []).map(({ label, url }) => `${label}: ${url}`),
      ...footerLines(reply),
    ].join('\n'),
  ];
  return withoutControls(sections.filter(Boolean).join('\n\n'));
}

/** Lays out a reply's cards as text. The last card comes first, since the headline is about that card. */
function cardSections({ cards = [], request }: Reply): string[] {
  const { language } = request;
  const [last, ...earlier] = cards.toReversed();
  if (!last) return [];
  const offers = nextActions(cards);
  const linesOf = (card: Card): string[] => bodyLines((isLarge(card) ? groupedBody : wholeBody)(card, language));
  const fullDiff = {
    en: 'Like steps are grouped. To see every step:',
    ko: '비슷한 단계를 묶었습니다. 모든 단계를 보려면:',
  }[language];
  const commands = [
    offers.decide && `${commandName()} approvals approve ${last.id}`,
    offers.decide && `${commandName()} approvals reject ${last.id}`,
    offers.stop && isLarge(last) && `${commandName()} approvals stop ${last.id}`,
    offers.undo && `${commandName()} approvals undo ${last.id}`,
    offers.resume && `${commandName()} approvals resume ${last.id}`,
  ].filter((command) => command !== false);
  const before = { en: 'Before that:', ko: '그 전에:' }[language];
  return [
    linesOf(last).join('\n'),
    isLarge(last) ? `${fullDiff} ${commandName()} approvals diff ${last.id}` : '',
    textTable(cardFacts(last, request).map(({ label, value }) => [label, value])),
    ...earlier.map((card) => [`${before} ${cardHeadline(card, language)}`, ...linesOf(card)].join('\n')),
    commands.map((command) => `$ ${command}`).join('\n'),
  ];
}

function noticeLines(reply: Reply): string {
  const { notices = [], request } = reply;
  const { id, language, timezone } = request;
  const lines = notices.map(({ at, text }) => `${formatCell(at, 'time', timezone)}  ${text[language]}`);
  return [...lines, ...(isEnding(reply) ? [`$ ${commandName()} approvals extend ${id}`] : [])].join('\n');
}

function offerLines({ offers = [], request }: Reply): string {
  return offers
    .map((offer, index) => {
      const command = 'say' in offer ? `ask "${offer.say}"` : `approvals request ${request.id} ${index + 1}`;
      return `${offer.label}\n$ ${commandName()} ${command}`;
    })
    .join('\n');
}

/** Lays out rows so that their columns line up in a terminal, where a Korean letter is two cells wide. */
export function textTable(rows: string[][], alignRight: boolean[] = []): string {
  const cells = rows.map((row) => row.map((cell) => withoutControls(cell.replace(/\s+/g, ' '))));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, Math.min(widthOf(row[column] ?? ''), MAX_COLUMN_WIDTH)), 0),
  );
  const pad = (cell: string, column: number): string => {
    const spaces = ' '.repeat(Math.max(0, (widths[column] ?? 0) - widthOf(cell)));
    return alignRight[column] ? spaces + cell : cell + spaces;
  };
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

const widthOf = (cell: string): number => stringWidth(cell.slice(0, MAX_COLUMN_WIDTH));

function tableText({ title, columns, rows }: Table, { language, timezone }: Locale): string {
  if (rows.length === 0) return title ?? '';
  const shown = rows.slice(0, MAX_ROWS);
  const body = shown.map((row) => columns.map(({ kind }, index) => formatCell(row[index] ?? null, kind, timezone)));
  const numeric = columns.map(({ kind }) => kind !== 'text' && kind !== 'time');
  const total = rows.length.toLocaleString('en');
  const cut = {
    en: `The first ${MAX_ROWS} of ${total} rows. The result's data (--json) has them all.`,
    ko: `전체 ${total}행 중 ${MAX_ROWS}행입니다. 전체는 결과의 data(--json)에 있습니다.`,
  };
  return [
    title,
    textTable([columns.map(({ label }) => label), ...body], numeric),
    rows.length > MAX_ROWS && cut[language],
  ]
    .filter(Boolean)
    .join('\n');
}

/** Draws each line of a plot as one row of blocks. The rows share a scale that starts at zero. */
function sparklines(plot: Plot, { language, timezone }: Locale): string {
  const fitted = fitPlot(plot, SPARKLINE_WIDTH);
  const { kind, lines, perPoint } = fitted;
  const peak = peakOf(fitted);
  const spark = (value: number | null): string =>
    value === null ? '·' : SPARKS.charAt(Math.max(0, Math.round((value / (peak || 1)) * (SPARKS.length - 1))));
  const [from, to] = [plot.times[0], plot.times.at(-1)].map((at) => formatCell(at ?? null, 'time', timezone));
  const scale = [
    !lines.some(({ name }) => name === plot.title) && plot.title,
    `${from} → ${to}`,
    peak > 0 && `█ = ${formatCell(peak, kind, timezone)}`,
    perPoint > 1 && { en: `a block averages ${perPoint} intervals`, ko: `한 칸은 ${perPoint}개 간격의 평균` }[language],
  ];
  const rows = lines.map(({ name, values }) => [values.map(spark).join(''), name]);
  return `${textTable(rows)}\n${scale.filter(Boolean).join(' · ')}`;
}
