-- How many riders held each plan on the day.
insert overwrite table ads.members_by_plan partition (dt = '${bizdate}')
select plan, count(*) as members
from dim.membership_h
where start_date <= '${bizdate}' and end_date >= '${bizdate}'
group by plan;
