insert overwrite table result partition (dt = '${dt}')
select shop, count(*), sum(amount) from events
where dt = '${dt}'
group by shop;
