== typed, or a parameter
select 1 from t where day = 2024-02-29; -- ! unquoted-date
select 1 from t where dt = ${dt}; -- ! unquoted-date: '${dt}'
== quiet: sums, and quotes
select 2024 - 12 - 1, 100-10-10, a-10-10 from t where dt = '${dt}';
== quiet: a number survives [on=20240229]
select 1 from t where dt = ${dt};
== quiet: as is usual on MaxCompute [dialect=maxcompute]
select 1 from t where ds = ${bizdate};
