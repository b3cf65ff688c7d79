insert overwrite table result partition (dt = '${dt}')
select plan, count(*), null from plans
where opened <= '${dt}' and closed >= '${dt}'
group by plan;
-- @plain join
insert overwrite table result partition (dt)
select plan, count(*), null, d from plans cross join dates
where opened <= d and closed >= d
  and d between '${from}' and '${to}'
group by d, plan;
