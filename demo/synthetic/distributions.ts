// Draws from the distributions that make generated traffic vary as real traffic does.
import type { Random } from './random.ts';

export function uniform(random: Random, low: number, high: number): number {
  return low + random() * (high - low);
}

/** Draws between two positive numbers, with each order of magnitude as likely as the next. */
export function logUniform(random: Random, low: number, high: number): number {
  return low * (high / low) ** random();
}

export function normal(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

/** Draws a positive factor with a mean of one. `spread` is the standard deviation of its logarithm. */
export function logNormal(random: Random, spread: number): number {
  return Math.exp(spread * normal(random) - spread ** 2 / 2);
}

/** Draws how many independent events happen when `mean` are expected. It takes time in proportion to the mean. */
export function poisson(random: Random, mean: number): number {
  let count = 0;
  for (let elapsed = -Math.log(1 - random()); elapsed < mean; elapsed -= Math.log(1 - random())) count++;
  return count;
}

export function totalWeight(entries: readonly { weight: number }[]): number {
  return entries.reduce((sum, { weight }) => sum + weight, 0);
}

/** Makes a function that chooses among entries in proportion to their weights, which need not be whole numbers. */
export function chooser<Entry extends { weight: number }>(entries: readonly Entry[]): (random: Random) => Entry {
  if (entries.length === 0) throw new RangeError('There is nothing to choose from.');
  let total = 0;
  const bounds = entries.map(({ weight }) => (total += weight));
  return (random) => {
    const point = random() * total;
    let [low, high] = [0, entries.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((bounds[middle] as number) > point) high = middle;
      else low = middle + 1;
    }
    return entries[low] as Entry;
  };
}
