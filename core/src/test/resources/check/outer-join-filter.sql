== the optional side's date in WHERE
select 1 from a left join b on a.k = b.k
where a.dt = '${dt}'
  and b.dt = '${dt}'; -- ! outer-join-filter
== quiet: in ON, an inner join, allowing for NULL, another column
select 1 from a left join b on a.k = b.k and b.dt = '${dt}' where a.dt = '${dt}';
select 1 from a join b on a.k = b.k where b.dt = '${dt}';
select 1 from a left join b on a.k = b.k where b.dt = '${dt}' or b.dt is null;
select 1 from a left join b on a.k = b.k where b.paid = '${dt}';
