export const MAX_ROWS = 1_000;
/** The size limit of a result, counted in the bytes that the server sends. */
export const MAX_RESULT_BYTES = 4_000_000;
export const MAX_QUERY_CHARS = 20_000;
export const MAX_VALUES = 1_000;
export const MAX_VALUE_CHARS = 10_000;
/** The most text that one instance's schema may take in a prompt. */
export const MAX_SCHEMA_CHARS = 6_000;

export const CONNECT_TIMEOUT_MS = 3_000;
export const QUERIES_AT_ONCE = 4;
/** Lower than `QUERIES_AT_ONCE`, so that one slow question leaves room for other questions. */
export const QUERIES_AT_ONCE_PER_RUN = 2;
/** The pool has one extra connection, for reading the schema and for asking which session holds a lock. */
export const POOL_SIZE = QUERIES_AT_ONCE + 1;
