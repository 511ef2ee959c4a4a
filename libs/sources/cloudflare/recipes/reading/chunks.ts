export type Some<Item> = [Item, ...Item[]];

/** The items that share each key. */
export function groupsOf<Item>(items: Item[], key: (item: Item, index: number) => unknown): Some<Item>[] {
  return [...Map.groupBy(items, key).values()].filter((group): group is Some<Item> => group.length > 0);
}

export function chunks<Item>(items: Item[], size: number): Some<Item>[] {
  return groupsOf(items, (_, index) => Math.floor(index / size));
}

export function halves<Item>(items: Item[]): Some<Item>[] {
  return chunks(items, Math.ceil(items.length / 2));
}
