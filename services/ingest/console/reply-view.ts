import type { Locale } from '#libs/base';
import {
  footerLines,
  formatCell,
  buildTable,
  isKeepable,
  isUnattended,
  requestText,
  toPlots,
  type Choice,
  type SourceCall,
  type Reply,
  type Status,
  type Table,
} from '#libs/messages';
import { plotView } from './chart-view.ts';
import type { ChangeView, ReplyView, TableView } from './views.ts';

const BULLET = '• ';

const STAGES: Record<Status, ReplyView['stage']> = {
  working: 'working',
  awaiting_approval: 'deciding',
  answered: 'answered',
  clarify: 'clarify',
  refused: 'refused',
  failed: 'failed',
  applied: 'closed',
  partly_applied: 'closed',
  rejected: 'closed',
  expired: 'closed',
};

export function replyView(reply: Reply, change: ChangeView | undefined): ReplyView {
  const { request, sequence, status, answer, evidence, choices = [], programs = [] } = reply;
  const { reading, headline, code = [], facts = [], tables = [] } = answer;
  const paragraphs = (answer.paragraphs ?? []).map((text) => withoutLabels(text, choices));
  // Bullets become clickable questions only in opsgate's own text, never in fetched data or a model's words.
  const isOwnWording =
    !isUnattended(request) &&
    !reply.isExport &&
    evidence.calls.length === 0 &&
    evidence.modelCalls === 0 &&
    programs.length === 0;
  return {
    id: request.id,
    question: requestText(request),
    sequence,
    language: request.language,
    stage: STAGES[status],
    reading,
    headline,
    paragraphs: paragraphs.map((text) => (isOwnWording ? withQuestions(text) : { text, questions: [] })),
    code,
    facts,
    tables: tables.map((table) => tableView(table, request)),
    file: answer.file,
    plots: toPlots(answer).map((plot) => plotView(plot, request)),
    choices,
    offers: (reply.offers ?? []).map(({ label }) => label),
    isKeepable: isKeepable(reply),
    change,
    isComplete: evidence.complete,
    notices: evidence.notices,
    links: evidence.links ?? [],
    footer: footerLines(reply),
    calls: tableView(callTable(evidence.calls, request), request),
    programs,
  };
}

/** Offered readings are listed in the text too, for interfaces without buttons. Here the buttons say them in full. */
function withoutLabels(paragraph: string, choices: Choice[]): string {
  return paragraph
    .split('\n')
    .filter((line) => !choices.some(({ label }) => label === line))
    .join('\n');
}

function withQuestions(paragraph: string): ReplyView['paragraphs'][number] {
  const { bullets = [], prose = [] } = Object.groupBy(paragraph.split('\n'), (line) =>
    line.startsWith(BULLET) ? 'bullets' : 'prose',
  );
  return { text: prose.join('\n'), questions: bullets.map((line) => line.slice(BULLET.length)) };
}

function callTable(calls: SourceCall[], { language }: Locale): Table {
  return buildTable(
    calls,
    [
      [
        { en: 'Source', ko: '소스' },
        ({ source, instance }) => (instance === 'default' ? source : `${source} (${instance})`),
      ],
      [{ en: 'Call', ko: '호출' }, ({ summary }) => summary],
      [{ en: 'Outcome', ko: '결과' }, ({ outcome }) => outcome],
      [{ en: 'ms', ko: 'ms' }, ({ ms }) => Math.round(ms), 'count'],
    ],
    language,
  );
}

export function tableView({ title, columns, rows }: Table, { timezone }: Locale): TableView {
  return {
    title,
    columns: columns.map(({ label, kind }) => ({ label, numeric: kind !== 'text' && kind !== 'time' })),
    rows: rows.map((row) => columns.map(({ kind }, index) => formatCell(row[index] ?? null, kind, timezone))),
  };
}
