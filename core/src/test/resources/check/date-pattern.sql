== Java's letters
select date_format(d, 'yyyy-mm-dd'), -- ! date-pattern: 'yyyy-MM-dd'
  date_format(d, 'YYYYMMDD'), -- ! date-pattern: 'yyyyMMdd'
  from_unixtime(s, 'yyyy-MM-dd hh:MM:SS'), -- ! date-pattern: 'yyyy-MM-dd HH:mm:ss'
  unix_timestamp(s, 'yyyymmdd hh24:mi:ss') -- ! date-pattern: 'yyyyMMdd HH:mm:ss'
from t;
== quiet
select date_format(d, 'yyyyMMddHHmmss'), date_format(d, 'YYYY-ww'), date_format(d, 'hh:mm a'), date_format(d, 'mm'),
  date_format(d, 'yyyy-DDD'), date_format(d, 'HH:mm:ss.SSS'), date_format(d, 'HH:mm dd/MM'), trunc(d, 'YYYY') from t;
== MaxCompute has its own [dialect=maxcompute]
select to_date(s, 'yyyymmdd'), to_char(d, 'yyyy-mm-dd hh:mi:ss'),
  to_char(d, 'yyyy-mm-dd hh:mm:ss') -- ! date-pattern: hh:mi:ss
from t;
== and so has MySQL [dialect=mysql]
select date_format(d, '%Y-%m-%d %H:%i'),
  date_format(d, '%H:%m') -- ! date-pattern: %H:%i
from t;
== only the date's letters matter where only the date is kept
select to_date(from_unixtime(s, 'yyyy-MM-dd hh:mm:ss')),
  to_date(from_unixtime(s, 'YYYY-MM-dd HH:mm:ss')) -- ! date-pattern
from t;
