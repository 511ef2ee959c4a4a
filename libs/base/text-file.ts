import { readFileSync, statSync } from 'node:fs';
import { OpsError } from './errors.ts';

const MAX_FILE_BYTES = 1_000_000;

export function fileFault(...lines: string[]): OpsError {
  return new OpsError(lines.join('\n'), { code: 'file_invalid' });
}

/** A file that a person wrote. */
export function readText(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw fileFault(`${file} is not a file.`);
  if (stats.size > MAX_FILE_BYTES) throw fileFault(`${file} is larger than 1 MB.`);
  const text = new TextDecoder().decode(readFileSync(file));
  if (/[\0\uFFFD]/.test(text)) throw fileFault(`${file} is not UTF-8 text. Save it as UTF-8.`);
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  return text.replaceAll(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
}
