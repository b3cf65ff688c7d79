== in a filter, an age, a date column
select datediff(current_date, born), -- ! wall-clock
  current_date as stat_date -- ! wall-clock
from t where dt = '${dt}'
  and seen > unix_timestamp() - 60; -- ! wall-clock
== quiet: load stamps
select current_timestamp(), from_unixtime(unix_timestamp()) as etl_time, unix_timestamp(seen) from t where dt = '${dt}';
update t set changed = current_timestamp where dt = '${dt}';
== quiet: no date
select 1 from t where dt = current_date;
