-- Those that were loaded from LCDB 1.1's explorer as bare means.
select source from sources
inner join stored_curves using (source)
where kind = 'lcdb11' and is_summary
group by source
having max(list_count(std_scores)) = 0
