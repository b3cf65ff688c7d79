insert overwrite table result partition (dt = '${dt}')
select shop, count(*), sum(amount) from events
where dt = '${dt}' and user_id not in (select user_id from refunds where dt = '${dt}')
group by shop;
