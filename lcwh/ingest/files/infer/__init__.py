"""From a Table to a Reading, by its names and its values. Where a wrong guess would change the answer, it asks."""
