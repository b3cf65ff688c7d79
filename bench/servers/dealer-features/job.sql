drop table if exists wide;

create table wide as
with recent as (
  select dealer_id,
    sum(case when datediff('${dt}', created_time) <= 30 and date_from not in (0, 3) then 1 else 0 end) v
  from customers
  group by dealer_id)
select nvl(cast(d.dealer_id as string), '') dealer_id, nvl(d.dealer_code, '') dealer_code,
  nvl(cast(d.company_id as string), '') company_id, nvl(cast(recent.v as string), '') v
from dealers d left join recent on d.dealer_id = recent.dealer_id
where d.biz_status = 10310005;

insert into table result
select dealer_id, dealer_code, company_id, t.feat_name, t.feat_value, '${dt}'
from wide lateral view explode(map('recent_customers', v)) t as feat_name, feat_value;
