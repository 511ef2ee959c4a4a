// Ingest signs each request and decision, and the approval service verifies them. So no service in between can forge a
// request or a decision.
import { createPrivateKey, createPublicKey, sign, verify, type KeyObject } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

/** The DER header that makes 32 bytes an Ed25519 private key. */
const PKCS8_HEADER = Buffer.from('302e020100300506032b657004220420', 'hex');

type SignedKind = 'request' | 'decision';

export type Sign = <Fields extends object>(kind: SignedKind, fields: Fields) => Fields & { signature: string };
export type Verify = (kind: SignedKind, signed: { signature: string }) => boolean;

const privateKeyFromSeed = (seed: Buffer): KeyObject =>
  createPrivateKey({ key: Buffer.concat([PKCS8_HEADER, seed]), format: 'der', type: 'pkcs8' });

const signedBytes = (kind: SignedKind, fields: object): Buffer =>
  Buffer.from(stringify([kind, { ...fields, signature: undefined }]));

export function publicKeyOf(seed: Buffer): Buffer {
  return createPublicKey(privateKeyFromSeed(seed)).export({ format: 'der', type: 'spki' });
}

/** Only ingest holds the seed, so no other service can speak for an asker or a decider. */
export function createSigner(seed: Buffer): Sign {
  const key = privateKeyFromSeed(seed);
  return (kind, fields) => ({ ...fields, signature: sign(null, signedBytes(kind, fields), key).toString('base64') });
}

export function createVerifier(publicKeys: Buffer[]): Verify {
  const keys = publicKeys.map((key) => createPublicKey({ key, format: 'der', type: 'spki' }));
  return (kind, signed) =>
    keys.some((key) => verify(null, signedBytes(kind, signed), key, Buffer.from(signed.signature, 'base64')));
}
