// Sums up grades, in total and by tag, as JSON and as text.
import { formatCount } from '#libs/messages';
import { textTable } from '#libs/replies';
import type { Cost, Grade } from './grade.ts';

interface Summary extends Cost, Record<Grade['outcome'], number> {
  /** The percentage of the asked questions that passed. It is null when every question was skipped. */
  passPercent: number | null;
}

export interface Report {
  version: 1;
  model: string | null;
  total: Summary;
  tags: Record<string, Summary>;
  questions: Grade[];
}

export function buildReport(grades: Grade[], model: string | null): Report {
  const tags = [...new Set(grades.flatMap((grade) => grade.tags))].sort();
  return {
    version: 1,
    model,
    total: summarize(grades),
    tags: Object.fromEntries(tags.map((tag) => [tag, summarize(grades.filter((grade) => grade.tags.includes(tag)))])),
    questions: grades,
  };
}

function summarize(grades: Grade[]): Summary {
  const count = (wanted: Grade['outcome']): number => grades.filter(({ outcome }) => outcome === wanted).length;
  const sum = (cost: keyof Cost): number => grades.reduce((total, grade) => total + grade[cost], 0);
  const [passed, failed] = [count('passed'), count('failed')];
  return {
    passed,
    failed,
    skipped: count('skipped'),
    passPercent: passed + failed === 0 ? null : (100 * passed) / (passed + failed),
    modelCalls: sum('modelCalls'),
    tokens: sum('tokens'),
    seconds: Number(sum('seconds').toFixed(3)),
  };
}

export function gradeLines({ id, outcome, faults, modelCalls, tokens, seconds }: Grade): string {
  const cost = `${modelCalls} model calls ${formatCount(tokens).padStart(7)} tokens ${seconds.toFixed(1).padStart(5)} s`;
  const line = `${outcome.padEnd(8)} ${id.padEnd(28)} ${outcome === 'skipped' ? 'needs a model' : cost}`;
  return [line, ...faults.map((fault) => `           ${fault}`)].join('\n');
}

export function summaryText({ model, total, tags }: Report): string {
  const heading = ['', 'passed', 'failed', 'skipped', 'pass rate', 'model calls', 'tokens', 'seconds'];
  const rows = Object.entries({ ...tags, all: total }).map(([name, summary]) => [
    name,
    ...[summary.passed, summary.failed, summary.skipped].map(formatCount),
    summary.passPercent === null ? '–' : `${summary.passPercent.toFixed(1)}%`,
    ...[summary.modelCalls, summary.tokens].map(formatCount),
    summary.seconds.toFixed(1),
  ]);
  const basis = model === null ? 'No model is configured. Set LLM_BASE_URL and LLM_MODEL.' : `Model: ${model}`;
  return `${textTable([heading, ...rows], heading.map(Boolean))}\n\n${basis}`;
}
