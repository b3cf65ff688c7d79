insert overwrite table result partition (dt = '${dt}')
select cast(user_id as string), count(*), sum(amount) from events
where dt between date_sub('${dt}', 6) and '${dt}'
group by user_id
having sum(amount) > 150;
