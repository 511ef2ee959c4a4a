import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

const FORMAT = 1;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** A service is given the keys for its purposes, never the secret that they come from. */
export function deriveKey(secret: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'opsgate', purpose, 32));
}

/** Encrypts JSON for a stream or for Redis. A value opens only under the `place` that it was sealed for. */
export interface Sealer {
  seal(value: unknown, place: string): Buffer;
  /** Throws when the bytes were altered, moved or sealed with another key. */
  open(sealed: Uint8Array, place: string): unknown;
}

/** Layout: format byte, nonce, AES-256-GCM ciphertext, tag. */
export function createSealer(key: Buffer): Sealer {
  return {
    seal(value, place) {
      const nonce = randomBytes(NONCE_BYTES);
      const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(place));
      const text = cipher.update(JSON.stringify(value), 'utf8');
      return Buffer.concat([Buffer.of(FORMAT), nonce, text, cipher.final(), cipher.getAuthTag()]);
    },
    open(sealed, place) {
      if (sealed[0] !== FORMAT) throw new Error(`Unknown sealed format ${sealed[0]}`);
      const decipher = createDecipheriv('aes-256-gcm', key, sealed.subarray(1, 1 + NONCE_BYTES), {
        authTagLength: TAG_BYTES,
      });
      decipher.setAAD(Buffer.from(place)).setAuthTag(sealed.subarray(-TAG_BYTES));
      const text = decipher.update(sealed.subarray(1 + NONCE_BYTES, -TAG_BYTES));
      decipher.final();
      return JSON.parse(text.toString()) as unknown;
    },
  };
}
