// Encodes a host call's result for the engine.
// QuickJS reads its own binary format (`JS_ReadObject`) more than twice as fast as it parses JSON.
import { PREDICTION_KEY } from '../job.ts';

/**
 * The version of QuickJS's binary format. An engine with another format refuses this version, so after an upgrade the
 * tests fail and no value is misread.
 */
const VERSION = 29;
const NO_CHECKSUM = [0xff, 0xff, 0xff, 0xff];
const TAG = { null: 1, false: 3, true: 4, int32: 5, float64: 6, string: 7, object: 8, array: 9 };
const STRING_KEY = 1;

const MAX_DEPTH = 100;
const INDEX = /^(?:0|[1-9]\d*)$/;
const MAX_INDEX = 2 ** 31 - 1;
/** More bytes than a tag, a count and a number need together. */
const TOKEN_BYTES = 16;
const [SPACE, QUOTE, BACKSLASH, DELETE] = [0x20, 0x22, 0x5c, 0x7f];

interface Binary {
  bytes: Uint8Array;
  /** The size of the same value as JSON, which is what the limits count. */
  jsonBytes: number;
}

/** Returns undefined for a value that JSON would change or refuse, that holds a prediction, or that is too large. */
export function encodeBinary(value: unknown, maxJsonBytes: number): Binary | undefined {
  const body = new Writer(maxJsonBytes);
  if (!body.value(value, 0) || body.names.includes(PREDICTION_KEY)) return undefined;

  const header = new Writer(maxJsonBytes);
  for (const byte of [VERSION, ...NO_CHECKSUM]) header.byte(byte);
  header.count(body.names.length);
  for (const name of body.names) header.text(STRING_KEY, name);
  return { bytes: Buffer.concat([header.written, body.written]), jsonBytes: body.jsonBytes };
}

const jsonBytesOf = (text: string): number => Buffer.byteLength(JSON.stringify(text));

class Writer {
  /** The keys that the header has to list. */
  readonly names: string[] = [];
  jsonBytes = 0;
  readonly #maxJsonBytes: number;
  readonly #keys = new Map<string, { reference: number; jsonBytes: number }>();
  #bytes = Buffer.allocUnsafe(1024);
  #end = 0;

  constructor(maxJsonBytes: number) {
    this.#maxJsonBytes = maxJsonBytes;
  }

  get written(): Uint8Array {
    return this.#bytes.subarray(0, this.#end);
  }

  /** Writes one value. Returns false if the value is too large, too deep or not plain JSON data. */
  value(value: unknown, depth: number): boolean {
    if (this.jsonBytes > this.#maxJsonBytes || depth > MAX_DEPTH) return false;
    this.#reserve(TOKEN_BYTES);
    if (typeof value === 'string') this.text(TAG.string, value);
    else if (typeof value === 'number' && Number.isFinite(value)) this.#number(value);
    else if (typeof value === 'boolean' || value === null) this.#word(value);
    else if (typeof value !== 'object' || 'toJSON' in value) return false;
    else return Array.isArray(value) ? this.#array(value, depth) : this.#object(value, depth);
    return true;
  }

  byte(byte: number): void {
    this.#bytes[this.#end++] = byte;
  }

  /** Writes a count as an unsigned LEB128 number. */
  count(count: number): void {
    for (; count >>> 7 !== 0; count >>>= 7) this.byte((count & 0x7f) | 0x80);
    this.byte(count);
  }

  /** Writes a string as Latin-1 if it fits, and otherwise as UTF-16. The lowest bit of the count marks UTF-16. */
  text(tag: number, text: string): void {
    this.#reserve(TOKEN_BYTES + text.length * 2);
    this.byte(tag);
    const start = this.#end;
    this.count(text.length * 2);
    const bytes = this.#bytes;
    let end = this.#end;
    let allBits = 0;
    let isPlain = true;
    for (let at = 0; at < text.length; at++) {
      const code = text.charCodeAt(at);
      bytes[end++] = code;
      allBits |= code;
      if (code < SPACE || code > DELETE || code === QUOTE || code === BACKSLASH) isPlain = false;
    }
    this.jsonBytes += isPlain ? text.length + '""'.length : jsonBytesOf(text);
    if (allBits <= 0xff) return void (this.#end = end);
    this.#end = start;
    this.count(text.length * 2 + 1);
    this.#end += bytes.write(text, this.#end, 'utf16le');
  }

  #word(value: boolean | null): void {
    const word = `${value}` as const;
    this.jsonBytes += word.length;
    this.byte(TAG[word]);
  }

  #number(value: number): void {
    this.jsonBytes += String(value).length;
    if (value === (value | 0)) {
      this.byte(TAG.int32);
      this.count((value << 1) ^ (value >> 31));
    } else {
      this.byte(TAG.float64);
      this.#end = this.#bytes.writeDoubleLE(value, this.#end);
    }
  }

  #array(items: unknown[], depth: number): boolean {
    this.#open(TAG.array, items.length);
    for (const item of items) if (!this.value(item, depth + 1)) return false;
    return true;
  }

  #object(record: object, depth: number): boolean {
    if (Object.getPrototypeOf(record) !== Object.prototype) return false;
    const names = Object.keys(record);
    const members: unknown[] = Object.values(record);
    this.#open(TAG.object, names.length);
    let at = 0;
    for (const name of names) {
      const key = this.#keys.get(name) ?? this.#addKey(name);
      this.jsonBytes += key.jsonBytes;
      this.#reserve(TOKEN_BYTES);
      this.count(key.reference);
      if (!this.value(members[at++], depth + 1)) return false;
    }
    return true;
  }

  #open(tag: number, members: number): void {
    this.jsonBytes += '[]'.length + Math.max(members - 1, 0) * ','.length;
    this.byte(tag);
    this.count(members);
  }

  /** Gives a key its reference number. An array index `i` gets `2i + 1`. The header's nth name, from 1, gets `2n`. */
  #addKey(name: string): { reference: number; jsonBytes: number } {
    const isIndex = INDEX.test(name) && Number(name) <= MAX_INDEX;
    const reference = isIndex ? Number(name) * 2 + 1 : this.names.push(name) * 2;
    const key = { reference, jsonBytes: jsonBytesOf(name) + ':'.length };
    this.#keys.set(name, key);
    return key;
  }

  #reserve(bytes: number): void {
    if (this.#end + bytes <= this.#bytes.length) return;
    const larger = Buffer.allocUnsafe((this.#end + bytes) * 2);
    larger.set(this.written);
    this.#bytes = larger;
  }
}
