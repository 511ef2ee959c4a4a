/** The bytes of a stream or a body. Once there are more than `maxBytes`, it is closed and `tooLarge()` is thrown. */
export async function readBounded(
  chunks: AsyncIterable<Uint8Array> | null,
  maxBytes: number,
  tooLarge: () => Error,
): Promise<Buffer<ArrayBuffer>> {
  const read: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of chunks ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw tooLarge();
    read.push(chunk);
  }
  return Buffer.concat(read);
}

/** A `fetch` for an SDK that would read a reply of any size. It resolves once the whole body is there. */
export function boundedFetch(maxBytes: number, tooLarge: () => Error): typeof fetch {
  return async (url, init) => {
    const response = await fetch(url, init);
    return new Response(response.body && (await readBounded(response.body, maxBytes, tooLarge)), response);
  };
}
