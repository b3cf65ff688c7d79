== in two tables
create table a (id int);
create table b (id int);
select id from a join b on a.id = b.id; -- ! ambiguous-column: `a.id` or `b.id`
== one alias for two tables
select x.v from a x join b x on true; -- ! ambiguous-column: its own alias
== quiet: USING, and tables of unknown columns
create table a (id int);
create table b (id int);
select id from a join b using (id);
select v from c join d on c.k = d.k;
== quiet: a group's key in HAVING, a column selected twice [dialect=spark]
select 1 from (select k from a) x join (select k from b) y on true group by x.k having k > 0;
select k from (select k, k from a) x;
== a name that is one key of the group, or two
create table a (id int);
create table b (id int);
select id from a join b on true group by a.id, a.id;
select id from a join b on true group by a.id, b.id; -- ! ambiguous-column
select max(id) from a join b on true group by a.id; -- ! ambiguous-column
