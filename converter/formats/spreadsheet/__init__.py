"""CSV: a row for each video and a column for each field, as spreadsheets save and open it."""
