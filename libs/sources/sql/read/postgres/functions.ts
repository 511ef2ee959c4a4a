import { words } from '../guard/grammar.ts';

const JSON_FUNCTIONS = `agg object_agg build_object build_array array_length array_elements array_elements_text each
  each_text extract_path extract_path_text object_keys typeof strip_nulls to_record to_recordset`;

/**
 * The built-in functions that a query may call. Each computes only from its arguments. None reads a table, a file or a
 * setting, and none waits or changes anything.
 */
export const FUNCTIONS = words(`
  count sum avg min max bool_and bool_or every bit_and bit_or any_value array_agg string_agg mode percentile_cont
  percentile_disc stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp regr_slope
  regr_intercept regr_r2 regr_count regr_avgx regr_avgy regr_sxx regr_sxy regr_syy bit_xor range_agg
  row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value
  abs ceil ceiling floor round trunc sign mod div power pow sqrt cbrt exp ln log log10 pi random width_bucket
  sin cos tan asin acos atan atan2 degrees radians gcd lcm scale trim_scale num_nulls num_nonnulls
  length char_length character_length octet_length bit_length lower upper initcap concat concat_ws format left right
  substr substring position strpos starts_with overlay replace translate reverse repeat split_part btrim ltrim rtrim
  lpad rpad ascii chr to_hex encode decode md5 sha256 convert_to convert_from normalize quote_literal like_escape
  similar_to_escape regexp_replace regexp_match regexp_matches regexp_like regexp_count regexp_substr regexp_instr
  regexp_split_to_array regexp_split_to_table string_to_array string_to_table pg_size_pretty
  pg_column_size pg_typeof pg_input_is_valid is_normalized casefold quote_ident quote_nullable sha224 sha384 sha512
  get_byte bit_count uuid_extract_timestamp uuid_extract_version
  now transaction_timestamp statement_timestamp clock_timestamp age date date_trunc date_part date_bin extract timezone
  isfinite overlaps to_char to_date to_number to_timestamp make_date make_time make_timestamp make_timestamptz
  make_interval justify_days justify_hours justify_interval date_add date_subtract
  generate_series generate_subscripts unnest cardinality array_length array_lower array_upper array_position
  array_positions array_append array_prepend array_cat array_remove array_to_string array_to_json
  array_replace array_fill array_ndims array_dims array_sort array_reverse trim_array
  jsonb_set jsonb_insert jsonb_exists_any jsonb_exists_all json_object jsonb_object row_to_json
  to_json to_jsonb jsonb_pretty jsonb_exists jsonb_path_exists jsonb_path_match jsonb_path_query jsonb_path_query_array
  jsonb_path_query_first ${JSON_FUNCTIONS.replace(/\w+/g, 'json_$& jsonb_$&')}
  int4range int8range numrange daterange tsrange tstzrange isempty host network masklen family
  lower_inf upper_inf range_merge set_masklen
  to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_rank
`);

/**
 * The types that a query may cast to. Tables' row types are left out. So are `regclass` and similar types, which read
 * the catalog.
 */
export const TYPES = words(`
  bool int2 int4 int8 float4 float8 numeric money text varchar bpchar citext bytea bit varbit uuid
  date time timetz timestamp timestamptz interval json jsonb jsonpath inet cidr macaddr
  int4range int8range numrange daterange tsrange tstzrange tsvector tsquery
`);
