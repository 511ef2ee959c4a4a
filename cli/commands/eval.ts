// `opsgate eval`: starts a temporary system, asks it the questions in evals/, and grades the answers.
import { OpsError } from '#libs/base';
import type { Environment } from '#libs/config';
import { readModelSettings } from '#libs/model';
import { textTable } from '#libs/replies';
import { grade, skipped, type Grade } from '../../evals/grade.ts';
import { isAboutGame, selectQuestions } from '../../evals/questions/index.ts';
import { buildReport, gradeLines, summaryText } from '../../evals/report.ts';
import { startEvalSystem } from '../../evals/system.ts';

interface EvalOptions {
  json?: boolean;
  list?: boolean;
}

/** Exits 0 when every question passed, 1 when any failed, and 2 when none failed but some were skipped. */
export async function evaluate(env: Environment, filters: string[], { json, list }: EvalOptions): Promise<void> {
  const questions = selectQuestions(filters);
  if (list) {
    const rows = questions.map(({ id, tags, text }) => ({ id, tags, text }));
    const table = textTable(rows.map(({ id, tags, text }) => [id, tags.join(' '), text]));
    return console.log(json ? JSON.stringify(rows, undefined, 2) : table);
  }

  const model = readModelSettings(env)?.primary.models.answer ?? null;
  const interruption = interrupted();
  const grades: Grade[] = [];
  for (const [withGame, group] of Map.groupBy(questions, isAboutGame)) {
    await using system = await startEvalSystem(env, { withGame });
    // Questions are asked one at a time, so that each is timed alone and the provider's rate limit is spared.
    for (const question of group) {
      const canAsk = model !== null || question.tags.includes('recipe');
      const graded = canAsk ? await Promise.race([interruption, grade(question, system)]) : skipped(question);
      if (graded instanceof OpsError) throw graded;
      grades.push(graded);
      if (!json) console.log(gradeLines(graded));
    }
  }

  const report = buildReport(grades, model);
  console.log(json ? JSON.stringify(report, undefined, 2) : `\n${summaryText(report)}`);
  process.exitCode = report.total.failed > 0 ? 1 : report.total.skipped > 0 ? 2 : 0;
}

/** Keeps a signal from ending the process before the services are stopped and their data removed. */
function interrupted(): Promise<OpsError> {
  return new Promise((resolve) => {
    const stop = (): void => resolve(new OpsError('The eval was interrupted.', { code: 'interrupted' }));
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, stop);
  });
}
