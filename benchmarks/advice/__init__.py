"""How good the answer to "would more data help?" is, and the training of the forecaster behind it."""
