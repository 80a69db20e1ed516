"""The definitions in plain Python with exact arithmetic: slow, and easy to check by eye."""
