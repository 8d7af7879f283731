select * from forecasts
semi join asked using (curve_id)
where split != 'train'
