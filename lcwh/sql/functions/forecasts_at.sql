-- A table: each stored held-out curve's forecast at factor times its largest size, with the columns of forecasts.
create or replace temp macro forecasts_at(factor) as table from forecasts_of(factor, null);
