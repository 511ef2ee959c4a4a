export type Seed = [number, number, number, number];

/** The sfc32 random generator. The engine's own generator is seeded from the clock, which two runs can share. */
export function seededRandom([a, b, c, counter]: Seed): () => number {
  return () => {
    const next = (a + b + counter++) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + next) | 0;
    return (next >>> 0) / 2 ** 32;
  };
}
