import { ENV_FILE, parseEnvLines, variablesIn } from '../../environment/env-file.ts';
import { usage } from '../../usage.ts';
import type { Variables } from './answers.ts';

const HEADING = "# opsgate's addresses and secrets. Keep this file out of version control.\n";

/** Single quotes keep `#` and `$` as they are for Node, a shell and Docker Compose alike. */
const quoted = (value: string): string => (/^[\w./:@+,=-]*$/.test(value) ? value : `'${value}'`);

/** Returns the text of `.env` with each variable changed in place, or added at the end. Nothing else changes. */
export function withVariables(file: string, variables: Variables): string {
  let text = file;
  for (const [name, value] of Object.entries(variables)) {
    if ((variablesIn(text)[name] ?? '') === value) continue;
    const { offset = 0, assignment } = parseEnvLines(text).findLast((line) => line.assignment?.name === name) ?? {};
    if (assignment) {
      const { head, written, tail } = assignment;
      const start = offset + head.length;
      const gap = tail.startsWith('#') ? written.slice(written.trimEnd().length) || ' ' : '';
      text = text.slice(0, start) + quoted(value) + gap + text.slice(start + written.length);
    } else {
      text = `${text.replace(/[^\n]$/, '$&\n') || HEADING}${name}=${quoted(value)}\n`;
    }
  }

  const [after, wanted] = [variablesIn(text), { ...variablesIn(file), ...variables }];
  if (Object.entries(wanted).every(([name, value]) => (after[name] ?? '') === value)) return text;
  throw usage(
    `${ENV_FILE} cannot be changed without changing another of its values. "opsgate doctor" names the line to mend.`,
  );
}
