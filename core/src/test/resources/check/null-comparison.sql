== never true
select case a when null then 0 end from t -- ! null-comparison
where a = null -- ! null-comparison: `a is null`
  or null != b -- ! null-comparison: `b is not null`
  or c not in (1, null); -- ! null-comparison
== quiet
select a <=> null, a is null, a = 'null', a in (1, null) from t;
update t set a = null;
== silenced beside and above, and only there, and only that code
select a = null, -- varve: ignore null-comparison
  b = null, -- ! null-comparison
  -- varve: ignore wall-clock, null-comparison
  c = null,
  d = null /* varve: ignore wall-clock */ -- ! null-comparison
from t;
