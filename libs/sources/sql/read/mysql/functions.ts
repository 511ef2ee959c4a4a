import { words } from '../guard/grammar.ts';

/**
 * The built-in functions that a query may call. Each computes only from its arguments. None reads a table, a file or a
 * setting, and none waits or changes anything.
 */
export const FUNCTIONS = words(`
  count sum avg min max any_value group_concat grouping bit_and bit_or bit_xor std stddev stddev_pop stddev_samp
  variance var_pop var_samp json_arrayagg json_objectagg
  row_number rank dense_rank percent_rank cume_dist ntile lag lead first_value last_value nth_value
  if ifnull nullif isnull coalesce greatest least row
  abs ceil ceiling floor round truncate sign mod power pow sqrt exp ln log log2 log10 pi rand conv crc32 bit_count
  sin cos tan asin acos atan atan2 cot degrees radians
  length char_length character_length octet_length bit_length lower lcase upper ucase concat concat_ws format left
  right mid substr substring substring_index locate instr position insert replace reverse repeat space trim ltrim
  rtrim lpad rpad ascii ord char bin hex unhex to_base64 from_base64 md5 sha sha1 sha2 strcmp field elt find_in_set quote
  soundex regexp_like regexp_replace regexp_substr regexp_instr
  now sysdate curdate curtime current_date current_time current_timestamp localtime localtimestamp utc_date utc_time
  utc_timestamp date time timestamp year quarter month monthname week weekday weekofyear yearweek day dayname
  dayofmonth dayofweek dayofyear hour minute second microsecond last_day date_add date_sub adddate subdate addtime
  subtime datediff timediff timestampadd timestampdiff period_add period_diff date_format time_format get_format
  str_to_date convert_tz unix_timestamp from_unixtime to_days from_days to_seconds time_to_sec sec_to_time makedate
  maketime
  json_extract json_unquote json_quote json_value json_query json_object json_array json_contains json_contains_path
  json_overlaps json_keys json_length json_depth json_type json_valid json_search json_pretty json_set json_insert
  json_replace json_remove json_array_append json_array_insert json_merge_patch json_merge_preserve json_storage_size
  oct make_set export_set point st_x st_y st_latitude st_longitude st_astext st_asgeojson st_distance st_distance_sphere
  bin_to_uuid uuid_to_bin is_uuid inet_aton inet_ntoa inet6_aton inet6_ntoa is_ipv4 is_ipv6
`);
