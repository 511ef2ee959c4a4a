import { knownFields, pause } from './predictions.ts';

const { stringify } = JSON;
const { getPrototypeOf, values } = Object;

/** A value nested deeper than this is left to `Encoder`. That includes every cycle. */
const MAX_PLAIN_DEPTH = 16;

export class Observation {
  readonly value: unknown;

  constructor(value: unknown) {
    this.value = value;
  }
}

/** The JSON of what a program returns, or an empty string for `undefined`. */
export function encodeOutput(value: unknown): string {
  if (isPlain(value, 0)) return stringify(value);
  const encoder = new Encoder('result', (fields) => fields);
  const json = encoder.encode(value);
  encoder.refuseFieldsNeverSet();
  return json;
}

export function encodeArguments(name: string, args: unknown[]): string[] {
  return args.map((arg, index) =>
    isPlain(arg, 0) ? stringify(arg) : new Encoder(`${name}: arguments[${index}]`, pause).encode(arg),
  );
}

/** Whether a value has nothing to convert or refuse. If so, `JSON.stringify` will do, and is several times faster. */
function isPlain(value: unknown, depth: number): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object' || value === null) {
    return typeof value === 'string' || typeof value === 'boolean' || value === null;
  }
  if (depth === MAX_PLAIN_DEPTH || knownFields.has(value) || 'toJSON' in value) return false;
  if (!Array.isArray(value) && getPrototypeOf(value) !== Object.prototype) return false;
  const members: unknown[] = Array.isArray(value) ? value : values(value);
  for (let at = 0; at < members.length; at++) if (!isPlain(members[at], depth + 1)) return false;
  return true;
}

/**
 * Writes JSON. A value that `JSON.stringify` would drop or turn into `{}` or `null` is either converted, or refused
 * with an error that says where the value is.
 */
class Encoder {
  readonly #root: string;
  readonly #onPrediction: (fields: object) => object;
  readonly #path: (string | number)[] = [];
  readonly #ancestors: object[] = [];
  /** For each field name, the path at which it was first seen undefined, or null once it was seen with a value. */
  readonly #fields = new Map<string, string | null>();

  constructor(root: string, onPrediction: (fields: object) => object) {
    this.#root = root;
    this.#onPrediction = onPrediction;
  }

  encode(value: unknown): string {
    return value === undefined ? '' : this.#write(value);
  }

  /**
   * Throws for a field that is undefined in every row, since its name is most likely misspelled. A field that only some
   * rows lack is optional, and is left out of those rows.
   */
  refuseFieldsNeverSet(): void {
    for (const place of this.#fields.values()) {
      if (place !== null) throw new TypeError(`${place} is undefined. Check the field's name, or write "?? null".`);
    }
  }

  #write(value: unknown): string {
    switch (typeof value) {
      case 'string':
      case 'boolean':
        return stringify(value);
      case 'number':
        return Number.isFinite(value) ? `${value}` : this.#refuse(`${value}`, 'Check the arithmetic, or use null.');
      case 'bigint':
        return Number.isSafeInteger(Number(value)) ? `${value}` : `"${value}"`;
      case 'object':
        return value === null ? 'null' : this.#writeOnce(value);
      case 'undefined':
        return this.#refuse('undefined', 'Check the name that was read, or write "?? null".');
      default:
        return this.#refuse(`a ${typeof value}`, 'Use plain data.');
    }
  }

  #writeOnce(value: object): string {
    if (this.#ancestors.includes(value)) this.#refuse('a cycle', 'Leave out the reference back.');
    this.#ancestors.push(value);
    const fields = knownFields.get(value);
    const json = this.#writeObject(fields ? this.#onPrediction(fields) : value);
    this.#ancestors.pop();
    return json;
  }

  #writeObject(value: object): string {
    if (Array.isArray(value)) return this.#writeItems(value);
    if (Object.getPrototypeOf(value) === Object.prototype && !('toJSON' in value)) return this.#writeFields(value);
    if (value instanceof Set) return this.#writeItems([...(value as Set<unknown>)]);
    if (value instanceof Promise) this.#refuse('a Promise', 'Use await, or await Promise.all(...) for a list.');
    if (value instanceof Observation) this.#refuse('observe(...)', 'Write "return observe(value)" around the whole.');
    if (value instanceof Date && Number.isNaN(value.getTime())) this.#refuse('an invalid Date', 'Check its input.');
    if (value instanceof Map) return this.#writeMap(value);
    if (value instanceof Error) {
      const code = 'code' in value && value.code !== undefined ? { code: value.code } : {};
      return this.#write({ name: value.name, message: value.message, ...code });
    }
    if ('toJSON' in value && typeof value.toJSON === 'function')
      return this.#write(Reflect.apply(value.toJSON, value, []));

    const tag = Object.prototype.toString.call(value);
    if (tag !== '[object Object]') this.#refuse(`of type ${tag.slice(8, -1)}`, 'Make it an array, object or string.');
    return this.#writeFields(value);
  }

  #writeMap(map: Map<unknown, unknown>): string {
    for (const key of map.keys()) {
      // An object would sort numeric keys, and lose the order of a ranking.
      if (typeof key !== 'string' || /^\d+$/.test(key)) this.#refuse('a Map whose keys are not names', 'Use [...map].');
    }
    return this.#writeFields(Object.fromEntries(map as Map<string, unknown>));
  }

  #writeItems(items: unknown[]): string {
    return `[${Array.from(items, (item, index) => this.#writeAt(index, item)).join(',')}]`;
  }

  #writeFields(record: object): string {
    const members: string[] = [];
    for (const key of Object.keys(record)) {
      const value = (record as Record<string, unknown>)[key];
      if (value !== undefined) {
        this.#fields.set(key, null);
        members.push(`${stringify(key)}:${this.#writeAt(key, value)}`);
      } else if (!this.#fields.has(key)) {
        this.#fields.set(key, `${this.#place()}.${key}`);
      }
    }
    return `{${members.join(',')}}`;
  }

  #writeAt(step: string | number, value: unknown): string {
    this.#path.push(step);
    const json = this.#write(value);
    this.#path.pop();
    return json;
  }

  #place(): string {
    return this.#root + this.#path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`)).join('');
  }

  #refuse(what: string, remedy: string): never {
    throw new TypeError(`${this.#place()} is ${what}. ${remedy}`);
  }
}
