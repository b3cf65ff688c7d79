insert overwrite table result partition (dt = '${dt}')
select shop, count(*), stddev_pop(score) from events
where dt <= '${dt}'
group by shop;
