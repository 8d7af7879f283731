"""Users' own curves, in three stages: `read` gives a Table, `infer` a Reading of it, and `stage` a Staged source."""
