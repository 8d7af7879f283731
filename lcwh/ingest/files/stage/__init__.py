"""From a Reading to what the warehouse stores: one score for each curve, size and repeat."""
