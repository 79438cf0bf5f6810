"""Shows reports and tables to people: the summary, report files, and the list of fields."""
