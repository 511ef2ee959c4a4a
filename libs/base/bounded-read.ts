// Reads streams, replies and files with a limit on their size, so that no input can fill memory.
import { readFileSync, statSync } from 'node:fs';
import { OpsError } from './errors.ts';

/** Reads all the bytes of a stream or a body. Past `maxBytes`, it closes the stream and throws `tooLarge()`. */
export async function readBounded(
  chunks: AsyncIterable<Uint8Array> | null,
  maxBytes: number,
  tooLarge: () => Error,
): Promise<Buffer<ArrayBuffer>> {
  const read: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw tooLarge();
    read.push(chunk);
  }
  return Buffer.concat(read);
}

/**
 * A `fetch` that limits the size of a reply, for an SDK that has no limit of its own. It resolves once the whole body
 * has arrived.
 */
export function boundedFetch(maxBytes: number, tooLarge: () => Error): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    return new Response(response.body && (await readBounded(response.body, maxBytes, tooLarge)), response);
  };
}

const MAX_FILE_BYTES = 1_000_000;

/** Creates the error for mistakes in a file that a person wrote. Each mistake gets one line. */
export function fileFault(...lines: string[]): OpsError {
  return new OpsError(lines.join('\n'), { code: 'file_invalid' });
}

/** Reads a file that a person wrote, such as opsgate.yaml. Throws `file_invalid` unless it is UTF-8 and up to 1 MB. */
export function readText(file: string): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw fileFault(`${file} is not a file.`);
  if (stats.size > MAX_FILE_BYTES) throw fileFault(`${file} is larger than 1 MB.`);
  const text = new TextDecoder().decode(readFileSync(file));
  if (/[\0\uFFFD]/.test(text)) throw fileFault(`${file} is not UTF-8 text. Save it as UTF-8.`);
  // Text copied from a web page has no-break spaces, which YAML does not take for spaces.
  return text.replaceAll(/\r\n?/g, '\n').replaceAll('\u00A0', ' ');
}
