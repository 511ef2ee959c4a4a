import type { Span } from '#libs/logql';

const LATEST = 2n ** 63n - 1n;

const storable = (time: bigint): bigint => (time < 0n ? 0n : time > LATEST ? LATEST : time);

/** The part of a span in which an event can lie. A database takes no time beyond 64 bits of nanoseconds. */
export const storablePartOf = ({ start, end }: Span): Span => ({ start: storable(start), end: storable(end) });
