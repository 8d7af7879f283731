-- A curve's scores in its series' row of chosen_runs.
create or replace temp macro scores_in(runs, slot) as
case slot when 1 then runs.scores_1 when 2 then runs.scores_2 else runs.scores_3 end;
