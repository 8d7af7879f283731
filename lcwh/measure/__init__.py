"""New curves, from training models: tasks are planned, run, kept in a journal and loaded as a source."""
