"""Speed benchmarks; see __main__."""
