import { OpsError } from '#libs/base';
import { linesOf, type EnvLine } from './env-lines.ts';
import { slipsIn, type Slip } from './env-slips.ts';
import { isLaunched, readEnvFile } from './environment.ts';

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
  const { isOwnVariable } = await import('./onboarding/doctor/variable-names.ts');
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
