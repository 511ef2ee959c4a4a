// The backup file's format and encryption.
import { createCipheriv, createDecipheriv, randomBytes, type DecipherGCM } from 'node:crypto';
import { createReadStream, readdirSync, statSync } from 'node:fs';
import { Writable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { create, extract } from 'tar';
import { z } from 'zod';
import { deriveKey, messageOf, OpsError } from '#libs/base';
import { usage } from '../../usage.ts';
import { Secrets } from './secret-file.ts';

const FORMAT = 'opsgate-backup';
const VERSION = 1;
const MAX_HEADER_BYTES = 64_000;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

const Preamble = z.looseObject({ format: z.literal(FORMAT), version: z.int() });
const Header = z.object({
  nonce: z.hex().length(2 * NONCE_BYTES),
  /** Lets a restore tell a wrong secret from a damaged file. */
  fingerprint: z.string(),
  /** Only a backup made by opsgate 0.1 carries its own secrets. */
  secrets: Secrets.optional(),
});

const archiveKey = (secret: string, nonce: string): Buffer => deriveKey(secret, `backup:${nonce}`);
const computeFingerprint = (secret: string, nonce: string): string =>
  deriveKey(secret, `backup-fingerprint:${nonce}`).toString('hex');

/**
 * Packs a folder as a backup file in three parts: a JSON header line, the folder as a gzipped tar encrypted with
 * AES-256-GCM, and the authentication tag. The tag covers the header line too.
 */
export async function* packArchive(folder: string, secret: string): AsyncGenerator<Buffer> {
  const nonce = randomBytes(NONCE_BYTES).toString('hex');
  const header = { format: FORMAT, version: VERSION, nonce, fingerprint: computeFingerprint(secret, nonce) };
  const line = Buffer.from(`${JSON.stringify(header)}\n`);
  const cipher = createCipheriv('aes-256-gcm', archiveKey(secret, nonce), Buffer.from(nonce, 'hex')).setAAD(line);
  const options = { cwd: folder, gzip: { level: 1 }, portable: true, strict: true, maxReadSize: 1 << 18 };

  yield line;
  for await (const chunk of create(options, readdirSync(folder))) yield cipher.update(chunk);
  yield Buffer.concat([cipher.final(), cipher.getAuthTag()]);
}

export interface Archive {
  /** The secrets in the backup's header. Only a backup made by opsgate 0.1 has them. */
  secrets: Secrets | undefined;
  opensWith(secret: string): boolean;
  /** Unpacks the backup into `folder`, but only after the whole file has passed its integrity check. */
  unpack(secret: string, folder: string): Promise<void>;
}

export async function openArchive(file: string): Promise<Archive> {
  const read = (start: number, end: number): NodeJS.ReadableStream => createReadStream(file, { start, end: end - 1 });
  const head = await buffer(read(0, MAX_HEADER_BYTES)).catch((cause: unknown) => {
    throw usage(`${file} cannot be read (${messageOf(cause)}).`, cause);
  });
  const line = head.subarray(0, head.indexOf('\n') + 1);
  const { nonce, fingerprint, secrets } = parseHeader(line);
  const tagAt = statSync(file).size - TAG_BYTES;
  const opensWith = (secret: string): boolean => computeFingerprint(secret, nonce) === fingerprint;
  if (tagAt <= line.length || (secrets && !opensWith(secrets.secret))) throw damaged();
  const tag = await buffer(read(tagAt, tagAt + TAG_BYTES));

  return {
    secrets,
    opensWith,
    async unpack(secret, folder) {
      const decipher = (): DecipherGCM =>
        createDecipheriv('aes-256-gcm', archiveKey(secret, nonce), Buffer.from(nonce, 'hex'))
          .setAAD(line)
          .setAuthTag(tag);
      const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
      await pipeline(read(line.length, tagAt), decipher(), nowhere).catch((cause: unknown) => {
        throw damaged(cause);
      });
      await pipeline(read(line.length, tagAt), decipher(), (input: AsyncIterable<Buffer>) =>
        extract({ input, cwd: folder, strict: true, preserveOwner: false }),
      );
    },
  };
}

function parseHeader(line: Buffer): z.infer<typeof Header> {
  let preamble: z.infer<typeof Preamble>;
  try {
    preamble = Preamble.parse(JSON.parse(line.toString()));
  } catch {
    // The parser's message would quote the line, which can hold the secret.
    throw new OpsError('That is not an opsgate backup, or its start is damaged.', { code: 'backup_damaged' });
  }
  if (preamble.version !== VERSION) {
    throw new OpsError(`That backup has format ${preamble.version}, and this opsgate reads ${VERSION}. Upgrade it.`, {
      code: 'backup_version',
    });
  }
  const header = Header.safeParse(preamble);
  if (!header.success) throw damaged();
  return header.data;
}

const damaged = (cause?: unknown): OpsError =>
  new OpsError('That backup is damaged or cut short. Use another copy.', { code: 'backup_damaged', cause });
