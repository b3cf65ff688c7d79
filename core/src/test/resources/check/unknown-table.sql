== a slip away from a declared table, or from a CTE
create table dw.orders (id int);
select id from dw.ordres; -- ! unknown-table: did you mean `orders`?
with recent as (select id from dw.orders) select id from recnet; -- ! unknown-table: `recent`
== quiet: tables made elsewhere, and members of a family
create table dw.pay_1d (id int);
create table dw.dwd_user (id int);
select 1 from dw.pay_7d, dw.dws_user, dw.refunds, ods.pay_1e, dw.pay_${n};
== quiet: a table that another script writes
create table dw.order (id int);
select id from dw.orders;
-- file
insert overwrite table dw.orders select 1;
