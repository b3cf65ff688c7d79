-- DuckDB's own SQL. ${rows} events over the 400 days from 2023-01-01, stored in date order as a daily load leaves them.
insert into events
select (hash(i, 1) % 50000)::bigint, 'shop' || (hash(i, 2) % 200), (hash(i, 3) % 10000) / 100, (hash(i, 4) % 1000) / 7,
  moment, strftime(moment, '%Y-%m-%d')
from (select i, timestamp '2023-01-01' + to_seconds(i * 400 * 86400 // ${rows}) as moment from range(${rows}) t(i));
insert into refunds select user_id, amount, dt from events where user_id % 10 = 0;
insert into users select i, 'city' || (i % 40) from range(2000) t(i);
insert into plans
select i, 'plan' || (hash(i, 1) % 30), strftime(opened, '%Y-%m-%d'), strftime(opened + (hash(i, 3) % 120)::int, '%Y-%m-%d')
from (select i, date '2022-11-01' + (hash(i, 2) % 460)::int as opened from range(${rows}) t(i));
insert into dates select strftime(d, '%Y-%m-%d') from generate_series(date '2023-01-01', date '2024-02-04', interval 1 day) t(d);
