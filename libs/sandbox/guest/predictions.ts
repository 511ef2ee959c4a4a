// A prediction stands for the result of a write that is only planned. The program may read the fields that are known.
// Reading any other field pauses the run until the write has been approved and made.
import { define, host } from './host.ts';

/** The known fields behind each prediction that the program holds. */
export const knownFields = new WeakMap<object, object>();

/** Pauses the run. The host ends the run before this function throws, so a program gains nothing by catching. */
export function pause(): never {
  host.end({ kind: 'paused' });
  throw new Error('Paused');
}

export function parseWithPredictions(json: string, predictionKey: string): unknown {
  define(globalThis, { structuredClone: cloneOrPause });
  return JSON.parse(json, (_key, value: unknown) =>
    typeof value === 'object' && value !== null && predictionKey in value
      ? createPrediction(Reflect.get(value, predictionKey) as object)
      : value,
  );
}

const engineClone = structuredClone;

/**
 * Cloning a prediction needs all its fields, so it pauses the run. The engine refuses to clone a proxy before any trap
 * can run, so the pause is triggered by that error.
 */
function cloneOrPause(value: unknown): unknown {
  try {
    return engineClone(value);
  } catch (error) {
    if (String(error).includes('Proxy')) pause();
    throw error;
  }
}

function createPrediction(fields: object): object {
  // `then` and `toJSON` never pause the run, because JavaScript looks them up on any value that is awaited or printed.
  const demand = (key: string | symbol): void => {
    if (typeof key === 'string' && key !== 'then' && key !== 'toJSON' && !Object.hasOwn(fields, key)) pause();
  };
  const guarded =
    <Result>(read: (target: object, key: string | symbol) => Result) =>
    (target: object, key: string | symbol): Result => {
      demand(key);
      return read(target, key);
    };
  const prediction = new Proxy(fields, {
    get: guarded<unknown>(Reflect.get),
    has: guarded(Reflect.has),
    getOwnPropertyDescriptor: guarded(Reflect.getOwnPropertyDescriptor),
    ownKeys: pause,
  });
  knownFields.set(prediction, fields);
  return prediction;
}
