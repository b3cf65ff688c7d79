insert overwrite table result partition (dt = '${dt}')
select shop, count(*), percentile(user_id, 0.5) from events
where dt between date_sub('${dt}', 6) and '${dt}'
group by shop;
