== up to, between, equal
create table t (paid_at timestamp);
select 1 from t where paid_at <= '${dt}'; -- ! midnight-bound
select 1 from t where paid_at between date_sub('${dt}', 6) and '${dt}'; -- ! midnight-bound
select 1 from t where '${dt}' = paid_at; -- ! midnight-bound
== quiet
create table t (paid_at timestamp, pay_date timestamp, paid date);
select 1 from t where paid_at < date_add('${dt}', 1) and to_date(paid_at) <= '${dt}' and paid_at <= '${dt} 23:59:59'
  and pay_date = '${dt}' and paid <= '${dt}';
