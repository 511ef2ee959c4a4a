// Two things that quickjs-wasi does not offer, done on the engine's raw exports: resetting an instance's memory, and
// reading a value in QuickJS's binary format.
import { JSValueHandle, type QuickJS } from 'quickjs-wasi';

const VALUE_BYTES = 8;

interface Exports {
  memory: { buffer: ArrayBuffer };
  __stack_pointer: { value: number };
  wasm_malloc(bytes: number): number;
  wasm_free(address: number): void;
  qjs_get_context_ptr(): number;
  qjs_is_exception(address: number): number;
  JS_ReadObject(context: number, address: number, bytes: number, flags: number): bigint;
}

const exportsOf = (vm: QuickJS): Exports => vm._getExports() as unknown as Exports;

/** All that code in an instance can change: the engine has one memory, and one mutable global. */
export interface EngineState {
  memory: Uint8Array;
  stackPointer: number;
}

/**
 * Allocates the handles of five constants. quickjs-wasi allocates each at its first use and keeps the address, so a
 * saved state has to include them.
 */
export const allocateConstants = (vm: QuickJS): unknown[] => [vm.global, vm.undefined, vm.null, vm.true, vm.false];

export function saveState(vm: QuickJS): EngineState {
  const { memory, __stack_pointer: stackPointer } = exportsOf(vm);
  return { memory: new Uint8Array(memory.buffer).slice(), stackPointer: stackPointer.value };
}

/**
 * Restores a saved state, which is far quicker than making a new instance. If the memory has grown since the state was
 * saved, it does nothing and returns false.
 */
export function overwrite(vm: QuickJS, state: EngineState): boolean {
  const { memory, __stack_pointer: stackPointer } = exportsOf(vm);
  if (memory.buffer.byteLength !== state.memory.length) return false;
  new Uint8Array(memory.buffer).set(state.memory);
  stackPointer.value = state.stackPointer;
  return true;
}

/**
 * Makes a value from the engine's binary format. Returns undefined when memory runs out, since the engine's own error
 * does not name that cause.
 */
export function readBinary(vm: QuickJS, bytes: Uint8Array): JSValueHandle | undefined {
  const engine = exportsOf(vm);
  const [input, output] = [engine.wasm_malloc(bytes.length), engine.wasm_malloc(VALUE_BYTES)];
  if (input === 0 || output === 0) return undefined;
  new Uint8Array(engine.memory.buffer).set(bytes, input);
  // With no flag set, `JS_ReadObject` reads only plain values, and never code.
  const value = engine.JS_ReadObject(engine.qjs_get_context_ptr(), input, bytes.length, 0);
  engine.wasm_free(input);
  new DataView(engine.memory.buffer).setBigInt64(output, value, true);
  return engine.qjs_is_exception(output) ? undefined : new JSValueHandle(vm, output);
}
