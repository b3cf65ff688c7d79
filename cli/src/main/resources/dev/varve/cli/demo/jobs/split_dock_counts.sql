-- Moves each day's counts out of the bulk load and into that day's own partition.
insert overwrite table ods.dock_counts partition (dt = '${bizdate}')
select station_id, bikes, counted_on
from ods.dock_counts
where dt = '2024-03-31' and counted_on = '${bizdate}';
