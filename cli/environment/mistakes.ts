import { OpsError } from '#libs/base';
import { ENV_FILE, isLaunched, linesOf, readEnvFile, type EnvLine } from './env-file.ts';

/** A line of `.env` that would not be read as its author meant. Neither text quotes a value. */
export interface Slip {
  line: EnvLine;
  text: string;
  fix: string;
  /** Other readers of `.env` files give the line a meaning, so it is a slip only in a variable of opsgate's. */
  isDialect: boolean;
}

type Assignment = NonNullable<EnvLine['assignment']>;

interface Rule {
  applies: (assignment: Assignment, isSet: (name: string) => boolean) => boolean;
  cause: string;
  fix: string;
  isDialect?: true;
}

const isQuoted = (written: string): boolean => /^(["'`]).*\1$/s.test(written);

/** The first that applies names the cause. */
const RULES: Rule[] = [
  {
    applies: ({ written, tail }) =>
      isQuoted(written) ? !/^\s*(#|$)/.test(tail) : /^["'`]|^[^"']*["']\s*$/.test(written),
    cause: 'has a quote that does not end with its value',
    fix: 'Close the quote, or use the other kind around the value.',
  },
  {
    applies: ({ value }) => /^[“”‘’]|[“”‘’]$/.test(value),
    cause: 'has curly quotes, which become part of its value',
    fix: 'Remove them.',
  },
  {
    applies: ({ head, written, tail }) =>
      !isQuoted(written) &&
      (written === '' ? head.endsWith('=') && /^#\S/.test(tail) : /\S$/.test(written) && tail !== ''),
    cause: 'is cut short at its #, which starts a comment',
    fix: 'Put the value in single quotes, or a space before the comment.',
  },
  {
    // The parts of an emoji are joined by such characters, rightly.
    applies: ({ value }) => /(?<![\p{So}\p{Sk}\p{Mn}\p{Cf}])\p{Cf}/u.test(value),
    cause: 'has an invisible character, which becomes part of its value',
    fix: 'Type the value again.',
  },
  {
    applies: ({ written }) => written.startsWith('"') && written.includes('\\'),
    cause: 'has a backslash in double quotes, where it may stand for itself or begin an escape',
    fix: 'Put the value in single quotes, exactly as it is meant.',
    isDialect: true,
  },
  {
    // A password may hold a $, so one without brackets counts only before the name of a variable that is set.
    applies: ({ written }, isSet) =>
      !written.startsWith("'") &&
      (/\$\{\w.*\}|\$\(.+\)|^~\//s.test(written) || (written.match(/(?<=\$)[a-z]\w*/gi) ?? []).some(isSet)),
    cause: 'refers to a variable, a command or the home folder, and opsgate expands none',
    fix: 'Write the value out. If it is meant as it stands, put it in single quotes.',
    isDialect: true,
  },
];

export function slipsIn(file: string): Slip[] {
  const lines = linesOf(file);
  const isSet = (name: string): boolean =>
    name in process.env || lines.some(({ assignment }) => assignment?.name === name);

  return lines.flatMap((line): Slip[] => {
    const { number, text, assignment } = line;
    const place = `${ENV_FILE}:${number}:`;
    if (/^\s*(#|$)/.test(text)) return [];
    if (!assignment || !/^[\w.-]+$/.test(assignment.name)) {
      const fix = /^\s*\w+\s*:\s/.test(text) ? 'Write it as NAME=value, not NAME: value.' : 'Write it as NAME=value.';
      return [{ line, text: `${place} This line sets nothing.`, fix, isDialect: false }];
    }
    const rule = RULES.find(({ applies }) => applies(assignment, isSet));
    if (!rule) return [];
    return [{ line, text: `${subjectName(line)} ${rule.cause}.`, fix: rule.fix, isDialect: rule.isDialect ?? false }];
  });
}

/** The place and the variable, unless its name could be the start of a pasted secret. */
export function subjectName({ number, assignment }: EnvLine): string {
  return `${ENV_FILE}:${number}: ${/^[A-Z][A-Z\d_]*$/.exec(assignment?.name ?? '')?.[0] ?? 'This variable'}`;
}

export const describeSlip = ({ text, fix }: Slip): string => `${text} ${fix}`;

/** Other programs may share `.env`, so a slip stops a command only when it bears on a variable of opsgate's. */
export async function requireSoundEnvFile(): Promise<void> {
  if (isLaunched(process.env)) return;
  const { own, others } = await sortSlips(readEnvFile());
  for (const slip of others) console.error(describeSlip(slip));
  if (own.length > 0) throw new OpsError(own.map(describeSlip).join('\n'), { code: 'settings_invalid' });
}

/** The slips that change what opsgate reads, and those that would be one for any program. */
export async function sortSlips(file: string): Promise<{ own: Slip[]; others: Slip[] }> {
  const slips = slipsIn(file);
  if (slips.length === 0) return { own: [], others: [] };
  // It loads every source's catalog, which a sound file spares a quick command.
  const { isOwnVariable } = await import('./variable-names.ts');
  const lines = linesOf(file);
  const isRead = (name: string): boolean => isOwnVariable(name) && !(name in process.env);

  function isOwn({ line }: Slip): boolean {
    const names = namesIn(line);
    // A line with no name may be the rest of the value above it.
    const above = lines.find(({ offset, text }) => offset + text.length + 1 === line.offset)?.assignment?.name;
    return (names.length > 0 || !above ? names : [above]).some(isRead);
  }
  const own = slips.filter(isOwn);
  return { own, others: slips.filter((slip) => !own.includes(slip) && !slip.isDialect) };
}

/** Whatever a line seems meant to set, however it is written. An open quote can take in the lines below it. */
function namesIn({ text }: EnvLine): string[] {
  const plain = text.normalize('NFKC').replaceAll(/\p{Cf}/gu, '');
  return plain.match(/(?<=^\W*(?:(?:export|setx?|env)\W+)?)\w+(?=["']?(?:\s*[=:]|[ \t]+\S))/gim) ?? [];
}
