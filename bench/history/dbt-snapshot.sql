-- One run of a dbt snapshot (check strategy, hard deletes invalidated), written out for DuckDB:
-- stage the new, changed and deleted keys with three joins, then update and insert.
create or replace temporary table dbt_staging as
with snapshot_query as (select id, name, city, tier from snapshots where dt = '${day}'),
current_rows as (select *, id as dbt_unique_key from dbt_history where dbt_valid_to is null),
source_rows as (
  select *, id as dbt_unique_key, timestamp '${day}' as dbt_updated_at,
    md5(coalesce(cast(id as varchar), '') || '|' || cast(timestamp '${day}' as varchar)) as dbt_scd_id
  from snapshot_query
)
select 'insert' as dbt_change_type, s.id, s.name, s.city, s.tier, s.dbt_scd_id, s.dbt_updated_at,
  s.dbt_updated_at as dbt_valid_from, cast(null as timestamp) as dbt_valid_to
from (select * from source_rows) s
left join current_rows c on c.dbt_unique_key = s.dbt_unique_key
where c.dbt_unique_key is null or ${changed}
union all
select 'update', s.id, s.name, s.city, s.tier, c.dbt_scd_id, timestamp '${day}', timestamp '${day}', timestamp '${day}'
from (select *, id as dbt_unique_key from snapshot_query) s
join current_rows c on c.dbt_unique_key = s.dbt_unique_key
where ${changed}
union all
select 'delete', s.id, s.name, s.city, s.tier, c.dbt_scd_id, timestamp '${day}', timestamp '${day}', timestamp '${day}'
from current_rows c
left join (select *, id as dbt_unique_key from snapshot_query) s on c.dbt_unique_key = s.dbt_unique_key
where s.dbt_unique_key is null;

update dbt_history h set dbt_valid_to = s.dbt_valid_to
from dbt_staging s
where s.dbt_scd_id = h.dbt_scd_id and h.dbt_valid_to is null and s.dbt_change_type in ('update', 'delete');

insert into dbt_history
select id, name, city, tier, dbt_scd_id, dbt_updated_at, dbt_valid_from, dbt_valid_to
from dbt_staging where dbt_change_type = 'insert';
