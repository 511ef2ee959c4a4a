import { readFileSync } from 'node:fs';
import { stripTypeScriptTypes } from 'node:module';
import { EvalFlags, MAX_STACK_SIZE, QuickJS, JSValueHandle, type QuickJSOptions } from 'quickjs-wasi';
import { shipped } from '#libs/base';
import type { Host } from '../guest/host.ts';
import type * as Guest from '../guest/main.ts';
import { BUILTIN_NAMES } from './builtins.ts';
import { allocateConstants, overwrite, saveState, type EngineState } from './memory.ts';

// Node's own types leave this global out.
declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

/** The free memory that an instance starts with, so that a small run does not make the instance grow. */
const HEADROOM_BYTES = 256 * 1024;
const EXTENSIONS = ['url', 'encoding', 'structured-clone'];
const HOST_NAMES = [
  'call',
  'log',
  'end',
  'builtin',
  'format',
  'compare',
  'changeCase',
  'wallClock',
] satisfies (keyof Host)[];

/** The callbacks and values that the engine needs from its current run. */
interface Hooks {
  host: Host;
  nowMs: number;
  shouldStop(): boolean;
  timezoneOffset(seconds: number): number;
  onRejection(promise: JSValueHandle, reason: JSValueHandle, handled: boolean): void;
}

/** A WebAssembly instance with the guest library loaded, in the state that every run starts from. */
export interface EngineInstance {
  vm: QuickJS;
  attach(hooks: Hooks): void;
  /** Calls an export of the guest library. */
  guest: (name: keyof typeof Guest, ...args: unknown[]) => boolean;
  /**
   * Resets the instance to its starting state, byte for byte. Returns false if its memory has grown, which cannot be
   * undone.
   */
  wipe(): boolean;
}

/** Compiles QuickJS, loads the guest library once and takes a snapshot. Every instance starts from that snapshot. */
export async function createEngine(memoryLimit: number): Promise<{ instantiate(): Promise<EngineInstance> }> {
  const compile = (file: string): object =>
    new WebAssembly.Module(readFileSync(new URL(import.meta.resolve(`quickjs-wasi/${file}`))));
  const modules = {
    wasm: compile('quickjs.wasm'),
    extensions: EXTENSIONS.map((name) => ({ name, wasm: compile(`${name}.so`) })),
  };

  using template = await QuickJS.create({ ...modules, moduleLoader: { load: readGuestModule } });
  const host = template.newObject();
  for (const name of HOST_NAMES)
    host.setProp(
      name,
      template.newFunction(name, () => template.undefined),
    );
  template.global.setProp('opsgateHost', host);
  const loading = template.resolvePromise(
    template.evalCode(readGuestModule('main.ts'), 'main.ts', EvalFlags.TYPE_MODULE),
  );
  template.executePendingJobs();
  const loaded = await loading;
  if ('error' in loaded) throw new Error(`The guest library did not load: ${loaded.error.toString()}`);
  guestCaller(template, loaded.value)('exposeBuiltins', BUILTIN_NAMES);
  template.newArrayBuffer(new ArrayBuffer(HEADROOM_BYTES)).dispose();
  const exportsToken = template.exportHandle(loaded.value);
  const snapshot = template.snapshot();
  /** The starting state. It is the same for every instance, since each is set up by the same steps. */
  let pristine: EngineState | undefined;

  return {
    async instantiate() {
      let hooks: Hooks | undefined;
      const vm = await QuickJS.restore(snapshot, { ...modules, memoryLimit, ...optionsFor(() => hooks) });
      // Garbage collection is put off, because looking for cycles while fetched data piles up is slow and finds none.
      vm.gcThreshold = memoryLimit / 4;
      const guest = guestCaller(vm, vm.importHandle(exportsToken));
      allocateConstants(vm);
      const state = (pristine ??= saveState(vm));
      return {
        vm,
        guest,
        wipe() {
          hooks = undefined;
          return overwrite(vm, state);
        },
        attach(given) {
          hooks = given;
          connect(vm, given.host, guest);
        },
      };
    },
  };
}

function readGuestModule(name: string): string {
  const path = shipped(`libs/sandbox/guest/${name}`);
  const code = readFileSync(path, 'utf8');
  return path.endsWith('.ts') ? stripTypeScriptTypes(code) : code;
}

/** An instance is made before its run is known, so each hook is looked up when it is needed. */
function optionsFor(hooks: () => Hooks | undefined): Omit<QuickJSOptions, 'wasm'> {
  return {
    maxStackSize: MAX_STACK_SIZE,
    interruptHandler: () => hooks()?.shouldStop() ?? false,
    timezoneOffset: (seconds) => hooks()?.timezoneOffset(seconds) ?? 0,
    onUnhandledRejection: (promise, reason, handled) => hooks()?.onRejection(promise, reason, handled),
    moduleLoader: {
      load(name) {
        throw `Cannot import "${name}": a program has no modules, only its globals`;
      },
    },
    wasi: (memory: { buffer: ArrayBuffer }) => ({
      clock_time_get(_clock: number, _precision: bigint, result: number) {
        new DataView(memory.buffer).setBigUint64(result, BigInt(hooks()?.nowMs ?? 0) * 1_000_000n, true);
        return 0;
      },
    }),
  };
}

function guestCaller(vm: QuickJS, exports: JSValueHandle): EngineInstance['guest'] {
  const functions = Object.fromEntries(exports.keys().map((name) => [name, exports.getProp(name)]));
  return (name, ...args) => {
    const handles = args.map((arg) => (arg instanceof JSValueHandle ? arg.dup() : vm.hostToHandle(arg)));
    const result = vm.callFunction(functions[name] ?? vm.undefined, vm.undefined, ...handles);
    for (const handle of handles) handle.dispose();
    return result.consume((value) => value.toBoolean());
  };
}

function connect(vm: QuickJS, host: Host, guest: EngineInstance['guest']): void {
  // The engine copies a callback's result and leaves the original for us to free.
  let previous: JSValueHandle | undefined;
  for (const name of HOST_NAMES) {
    vm.registerHostCallback(name, (...handles) => {
      previous?.dispose();
      let result: unknown;
      try {
        result = Reflect.apply(
          host[name],
          host,
          handles.map((handle) => vm.dump(handle)),
        );
      } catch (error) {
        if (!(error instanceof Error)) throw error;
        // The error is thrown inside the engine, so its stack has the program's line and nothing of this process.
        guest('raise', error.name, error.message, 'code' in error ? error.code : undefined);
      }
      return (previous = vm.hostToHandle(result));
    });
  }
}
