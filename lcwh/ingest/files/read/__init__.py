"""From files and folders of runs to one Table. Nothing here decides what a column is for."""
