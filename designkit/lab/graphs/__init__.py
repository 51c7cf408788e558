"""What lies ahead? Move graphs and exact answers."""
