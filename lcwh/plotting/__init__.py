"""What a chart of curves shows, and its Matplotlib drawing."""
