insert overwrite table result partition (dt = '${dt}')
select shop, sum(if(dt = '${dt}', 1, 0)), sum(case when dt > date_sub('${dt}', 7) then amount else 0 end) from events
where dt between date_sub('${dt}', 29) and '${dt}'
group by shop;
-- @plain join
insert overwrite table result partition (dt)
select shop, sum(if(dt = d, 1, 0)), sum(case when dt > date_sub(d, 7) then amount else 0 end), d from events cross join dates
where dt between date_sub(d, 29) and d
  and d between '${from}' and '${to}'
group by d, shop;
