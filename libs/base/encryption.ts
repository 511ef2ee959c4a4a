import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';

const FORMAT = 1;
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** Derives the key for one purpose from a secret. A service is given only its keys, never the secret itself. */
export function deriveKey(secret: string, purpose: string): Buffer {
  return Buffer.from(hkdfSync('sha256', secret, 'opsgate', purpose, 32));
}

/** The keys for one purpose. The current key encrypts and signs. Keys from former secrets only decrypt and verify. */
export type Keyring = [current: Buffer, ...former: Buffer[]];

export function deriveKeyring(secret: string, former: string[], purpose: string): Keyring {
  return [deriveKey(secret, purpose), ...former.map((each) => deriveKey(each, purpose))];
}

/**
 * Encrypts JSON for a queue or for Redis. `place` names where the value is stored, such as its Redis key. The value can
 * be decrypted only with the same `place`, so a copy that is stored anywhere else is useless.
 */
export interface Sealer {
  seal(value: unknown, place: string): Buffer;
  /** Decrypts a value. Throws when the bytes were altered, moved to another place or sealed with an unknown key. */
  open(sealed: Uint8Array, place: string): unknown;
  /** Encrypts the value again with the current key. Returns undefined unless a former key sealed the value. */
  reseal(sealed: Uint8Array, place: string): Buffer | undefined;
}

export function createSealer(...keyring: Keyring): Sealer {
  const [current, ...former] = keyring;
  return {
    seal: (value, place) => encrypt(current, Buffer.from(JSON.stringify(value)), place),
    open(sealed, place) {
      const text = decrypt(keyring, sealed, place);
      if (!text) throw new Error('The value does not open with any key');
      return JSON.parse(text.toString()) as unknown;
    },
    reseal(sealed, place) {
      const text = decrypt(former, sealed, place);
      return text && encrypt(current, text, place);
    },
  };
}

/** Encrypts with AES-256-GCM. The result holds a format byte, the nonce, the ciphertext and the tag, in that order. */
function encrypt(key: Buffer, text: Buffer, place: string): Buffer {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', key, nonce).setAAD(Buffer.from(place));
  return Buffer.concat([Buffer.of(FORMAT), nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()]);
}

function decrypt(keys: Buffer[], sealed: Uint8Array, place: string): Buffer | undefined {
  if (sealed[0] !== FORMAT) return undefined;
  const nonce = sealed.subarray(1, 1 + NONCE_BYTES);
  for (const key of keys) {
    try {
      const decipher = createDecipheriv('aes-256-gcm', key, nonce, { authTagLength: TAG_BYTES });
      decipher.setAAD(Buffer.from(place)).setAuthTag(sealed.subarray(-TAG_BYTES));
      const text = decipher.update(sealed.subarray(1 + NONCE_BYTES, -TAG_BYTES));
      decipher.final();
      return text;
    } catch {
      // A wrong key shows only as a failed check, so try the next one.
    }
  }
  return undefined;
}
