import { existsSync, statSync } from 'node:fs';
import { fault, ok, warning, type Finding } from '#libs/source';
import { ENV_FILE, readEnvFile } from '../../environment.ts';
import { linesOf, type EnvLine } from '../../env-lines.ts';

const OTHERS_MAY_OPEN = 0o077;

/** Other programs may share `.env`, so reading it refuses no line. Each that would be passed over or misread is named here. */
export function checkEnvFile(): Finding[] {
  if (!existsSync(ENV_FILE)) return [ok(`There is no ${ENV_FILE}, so variables come from the environment alone.`)];
  const lines = linesOf(readEnvFile());
  const last = new Map(lines.map((line) => [line.assignment?.name, line]));
  const findings = lines.flatMap((line) => checkLine(line, last.get(line.assignment?.name) ?? line) ?? []);
  if (statSync(ENV_FILE).mode & OTHERS_MAY_OPEN) {
    findings.push(warning(`Other users of this machine may open ${ENV_FILE}.`, `chmod 600 ${ENV_FILE}`));
  }
  return findings.length > 0 ? findings : [ok(`${ENV_FILE} is well formed, and only its owner may read it.`)];
}

/** A line is never quoted, nor a name that could be the start of a pasted secret. */
function checkLine({ number, text, assignment }: EnvLine, final: EnvLine): Finding | undefined {
  const place = `${ENV_FILE}:${number}:`;
  if (/^\s*(#|$)/.test(text)) return undefined;
  if (!assignment || !/^[\w.-]+$/.test(assignment.name))
    return fault(`${place} This line sets nothing.`, 'Write it as NAME=value.');

  const { name, value, written, tail } = assignment;
  const subject = `${place} ${/^[A-Z][A-Z\d_]*$/.test(name) ? name : 'This variable'}`;
  const isQuoted = /^(["'`]).*\1$/s.test(written);
  if (isQuoted ? !/^\s*(#|$)/.test(tail) : /^["'`]/.test(written)) {
    return fault(
      `${subject} has a quote that does not end with its value.`,
      'Close the quote, or use the other kind around the value.',
    );
  }
  if (/^[“”‘’]|[“”‘’]$/.test(value))
    return fault(`${subject} has curly quotes, which become part of its value.`, 'Remove them.');
  if (!isQuoted && tail !== '' && /\S$/.test(written)) {
    return fault(
      `${subject} is cut short at its #, which starts a comment.`,
      'Put the value in single quotes, or a space before the comment.',
    );
  }
  if (final.number !== number) {
    return value === '' || value === final.assignment?.value
      ? undefined
      : warning(`${subject} is set again on line ${final.number}, which wins.`, 'Keep one.');
  }
  const outer = process.env[name]?.trim();
  if (outer === undefined || outer === value || value === '') return undefined;
  return warning(
    `${subject} has another value in the environment, which wins.`,
    'Unset it there, or take it out of the file.',
  );
}
