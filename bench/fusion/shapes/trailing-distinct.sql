insert overwrite table result partition (dt = '${dt}')
select 'all', count(distinct user_id), max(amount) from events
where dt between date_sub('${dt}', 6) and '${dt}'
group by 'all';
-- @plain join
insert overwrite table result partition (dt)
select 'all', count(distinct user_id), max(amount), d from events cross join dates
where dt between date_sub(d, 6) and d
  and d between '${from}' and '${to}'
group by d, 'all';
